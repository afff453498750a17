package io.trinokylin.plugin.explain;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import io.trino.spi.connector.ConnectorSession;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.RedactedSql;
import io.trinokylin.plugin.query.SourceShare;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.model.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What became of each fact table of one query. */
public final class Outcomes {
    private final ListMultimap<TableName, Miss> misses = ArrayListMultimap.create();
    private final ListMultimap<TableName, CubeAnswer> answers = ArrayListMultimap.create();
    private final Map<TableName, String> rawReads = new HashMap<>();

    private final Map<TableName, String> declined = new HashMap<>();
    private final Map<TableName, SourceShare> shares = new HashMap<>();
    private final Set<TableName> readWhole = new HashSet<>();
    private boolean addOnCalled;
    private int matchingErrors;

    public synchronized void matchingFailed() {
        matchingErrors++;
    }

    public synchronized int matchingErrors() {
        return matchingErrors;
    }

    public synchronized void miss(TableName fact, Miss miss) {
        misses.put(fact, miss);
    }

    /** Notes that the planner add-on takes part in planning the query. */
    public synchronized void addOnCalled() {
        addOnCalled = true;
    }

    /** Keeps the add-on's first reason for making no offer of an aggregation over a table. */
    public synchronized void declined(TableName table, String reason) {
        declined.putIfAbsent(table, reason);
    }

    public synchronized Optional<String> anyDeclined() {
        return declined.values().stream().findFirst();
    }

    /**
     * Returns why the source gives rows of a table, without the query's values.
     *
     * @param inPart whether a cube gives the others
     */
    public synchronized String loggedReason(TableName fact, boolean inPart) {
        return reason(fact, inPart, miss -> miss.reason().withoutValues());
    }

    /** Returns why the source gives rows of a table, and what to add to the model. */
    public synchronized String fullReason(TableName fact, boolean inPart) {
        return reason(
                fact,
                inPart,
                miss -> miss.reason().getMessage()
                        + (inPart ? "" : miss.advice().get()));
    }

    private String reason(TableName fact, boolean inPart, Function<Miss, String> text) {
        return misses.get(fact).stream()
                .filter(miss -> !inPart || miss.reason().stage() == NoMatch.Stage.PARTIAL)
                .max(Miss.BY_NEARNESS)
                .map(miss -> miss.subject(inPart)
                        + text.apply(miss)
                        + (!inPart
                                        && declined.containsKey(fact)
                                        && (miss.reason().stage() == NoMatch.Stage.PARTIAL || !miss.canBeMended())
                                ? ". No cube can answer in part either, because " + declined.get(fact)
                                : ""))
                .orElseGet(() -> whyNotOffered(fact));
    }

    private String whyNotOffered(TableName fact) {
        if (!addOnCalled) {
            return "Trino offered the connector no aggregation of it. Without the planner add-on that needs bare columns above the joins: query the model's view in kylin_models";
        }
        return declined.containsKey(fact)
                ? "its aggregation cannot be offered to a cube, because " + declined.get(fact)
                : "the query does not aggregate it";
    }

    /** Notes an answer that the add-on may keep. */
    public synchronized void offered(CubeAnswer answer) {
        if (answer.share().source() > 0) {
            shares.put(answer.cube().model().fact(), answer.share());
        }
    }

    /** Returns how much of a table a partial answer leaves to the source, in words. */
    public synchronized String describeShare(TableName fact) {
        return shares.containsKey(fact) ? ", about %s of its rows".formatted(shares.get(fact)) : "";
    }

    public synchronized void answered(CubeAnswer answer) {
        answers.put(answer.cube().model().fact(), answer);
    }

    public synchronized void readRaw(TableName fact, String reason, boolean isRemainder) {
        if (!isRemainder) {
            readWhole.add(fact);
        }
        rawReads.put(fact, reason);
    }

    public synchronized List<LoggedQuery> toLog(ConnectorSession session) {
        long start = session.getStart().toEpochMilli();
        return Sets.union(answers.keySet(), rawReads.keySet()).stream()
                .map(fact -> {
                    Optional<CubeAnswer> answer = answers.get(fact).stream().findFirst();
                    Optional<Map.Entry<StarQuery, Aggregation>> asked = misses.get(fact).stream()
                            .max(comparingInt(Miss::tables))
                            .filter(_ -> rawReads.containsKey(fact))
                            .flatMap(miss -> miss.query()
                                    .flatMap(query ->
                                            miss.aggregation().map(aggregation -> Map.entry(query, aggregation))))
                            .or(() -> answer.map(found -> Map.entry(found.query(), found.aggregation())));
                    return new LoggedQuery(
                            session.getQueryId(),
                            fact,
                            start,
                            System.currentTimeMillis() - start,
                            asked.map(offer -> RedactedSql.of(offer.getKey(), offer.getValue())),
                            asked.map(offer -> RequirementsExtractor.of(offer.getKey(), offer.getValue(), false)),
                            answer.map(CubeAnswer::describeCuboids),
                            answer.map(_ -> answers.get(fact).stream()
                                    .flatMap(CubeAnswer::cuboidsRead)
                                    .collect(toSet())),
                            Optional.ofNullable(rawReads.get(fact)),
                            Optional.ofNullable(shares.get(fact))
                                    .filter(_ -> rawReads.containsKey(fact) && !readWhole.contains(fact))
                                    .map(SourceShare::fraction));
                })
                .toList();
    }
}
