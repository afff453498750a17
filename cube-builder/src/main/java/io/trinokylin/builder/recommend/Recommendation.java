package io.trinokylin.builder.recommend;

import static java.util.Locale.ENGLISH;

import io.airlift.units.DataSize;
import io.trinokylin.builder.demo.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Model files for a workload, and what is expected of each of its queries. */
public record Recommendation(List<Proposal> models, List<Verdict> queries) {
    /**
     * A model file.
     *
     * @param version that of the saved model that it changes, or 0 for a new one
     * @param bytes about what its cuboids take
     * @param dropped the saved model's cuboids that no logged query has used
     */
    public record Proposal(
            String model,
            String source,
            long version,
            int cuboids,
            long bytes,
            long sourceBytes,
            List<String> dropped) {}

    /**
     * A query.
     *
     * @param speedUp absent if a cube answers it already, or if none would
     * @param reason why no cube would
     */
    public record Verdict(
            String query, long count, Optional<String> model, Optional<Double> speedUp, Optional<String> reason) {}

    /** Returns the expected coverage, speed-up and size, in words. */
    public List<String> summary() {
        List<String> lines = new ArrayList<>();
        for (Proposal proposal : models) {
            lines.add("Model %s: %d cuboids of about %s, for %s of source."
                    .formatted(
                            proposal.model(),
                            proposal.cuboids(),
                            DataSize.succinctBytes(proposal.bytes()),
                            DataSize.succinctBytes(proposal.sourceBytes())));
            proposal.dropped().forEach(cuboid -> lines.add("  It drops the unused cuboid " + cuboid));
        }
        List<Double> speedUps =
                queries.stream().flatMap(verdict -> verdict.speedUp().stream()).toList();
        lines.add("Expected coverage: %d of %d queries."
                        .formatted(
                                queries.stream()
                                        .filter(verdict -> verdict.reason().isEmpty())
                                        .mapToLong(Verdict::count)
                                        .sum(),
                                queries.stream().mapToLong(Verdict::count).sum())
                + (speedUps.isEmpty()
                        ? ""
                        : String.format(
                                ENGLISH,
                                " Expected speed-up of those that read Hive now: about %.0f times.",
                                Timing.geometricMean(speedUps))));
        queries.forEach(verdict -> verdict.reason()
                .ifPresent(reason -> lines.add("Not served: %s: %s".formatted(verdict.query(), reason))));
        return lines;
    }
}
