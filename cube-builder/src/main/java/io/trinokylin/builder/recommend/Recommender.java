package io.trinokylin.builder.recommend;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multiset;
import io.trinokylin.builder.design.Profiler;
import io.trinokylin.builder.model.ModelService;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.builder.yaml.Problems;
import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.builder.yaml.YamlWriter;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.report.Reports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Recommends models for a workload. It saves nothing. */
public final class Recommender {
    private static final long LEAST_DEFAULT_BUDGET = 256 << 20;
    private static final double DEFAULT_SHARE = 0.2;

    private final Store store;
    private final Trino trino;
    private final Profiler profiler;
    private final ModelService models;
    private final Map<TableName, TableInfo> tables = new HashMap<>();
    private final Map<WorkloadQuery, String> reasons = new HashMap<>();
    private final Map<WorkloadQuery, Double> speedUps = new HashMap<>();
    private final Map<WorkloadQuery, String> servers = new HashMap<>();
    private final Set<String> takenNames = new HashSet<>();

    /** Creates a recommender for one use. */
    public Recommender(Store store, Trino trino, Profiler profiler, ModelService models) {
        this.store = store;
        this.trino = trino;
        this.profiler = profiler;
        this.models = models;
        store.models()
                .cubes(models.project())
                .forEach(cube ->
                        takenNames.addAll(List.of(cube.name(), cube.model().name())));
    }

    /** Returns a new model for each fact table. The budget is for each. */
    public Recommendation forQueries(List<WorkloadQuery> workload, Optional<Long> budget) {
        List<Recommendation.Proposal> proposals = new ArrayList<>();
        stars(workload)
                .asMap()
                .forEach((fact, stars) -> propose(
                                fact, Optional.empty(), List.copyOf(stars), ImmutableMultiset.of(), budget)
                        .ifPresent(proposals::add));
        return finish(workload, proposals);
    }

    /** Returns changes to the project's models: cuboids for what missed, and none that was not used. */
    public Recommendation forLog(Optional<Long> budget) {
        List<SavedModel> saved = store.models().list(models.project());
        List<LoggedQuery> log = store.queryLog().list(saved);
        if (log.isEmpty()) {
            throw new BadInputException(
                    "The query log has no query on a fact table of project %s. Run some, or give a file of SQL with --queries"
                            .formatted(models.project()));
        }
        List<WorkloadQuery> workload = Workloads.ofLog(log);
        ListMultimap<TableName, Star> stars = stars(workload);
        List<Recommendation.Proposal> proposals = new ArrayList<>();
        for (SavedModel model : saved) {
            propose(
                            model.model().fact(),
                            Optional.of(model),
                            stars.removeAll(model.model().fact()),
                            LoggedQuery.reads(log),
                            budget)
                    .ifPresent(proposals::add);
        }
        stars.asMap()
                .forEach((fact, rest) -> propose(
                                fact, Optional.empty(), List.copyOf(rest), ImmutableMultiset.of(), budget)
                        .ifPresent(proposals::add));
        return finish(workload, proposals);
    }

    private Recommendation finish(List<WorkloadQuery> workload, List<Recommendation.Proposal> proposals) {
        return new Recommendation(
                proposals,
                workload.stream()
                        .map(query -> {
                            Optional<String> reason = query.failure().or(() -> Optional.ofNullable(reasons.get(query)));
                            return new Recommendation.Verdict(
                                    query.label(),
                                    query.count(),
                                    Optional.ofNullable(servers.get(query)),
                                    Optional.ofNullable(speedUps.get(query)).filter(_ -> reason.isEmpty()),
                                    reason);
                        })
                        .toList());
    }

    private ListMultimap<TableName, Star> stars(List<WorkloadQuery> workload) {
        StarFinder finder = new StarFinder(trino, profiler);
        ListMultimap<TableName, Star> stars =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (WorkloadQuery query : workload) {
            for (QueryRequirements requirements : query.requirementsList()) {
                attempt(query, () -> {
                            requirements.tables().forEach(table -> table(table.name()));
                            return finder.find(query, requirements);
                        })
                        .ifPresent(star -> stars.put(star.fact(), star));
                if (requirements.aggregates().stream()
                        .anyMatch(aggregate -> aggregate.sql().isEmpty())) {
                    reasons.putIfAbsent(
                            query,
                            "a measure has constants, which the log does not keep. Its dimensions are added; explain gives the measure if the cube lacks it");
                }
            }
        }
        return stars;
    }

    private <T> Optional<T> attempt(WorkloadQuery query, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (BadInputException e) {
            reasons.putIfAbsent(
                    query, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            return Optional.empty();
        }
    }

    private TableInfo table(TableName name) {
        return tables.computeIfAbsent(name, models.catalog()::describe);
    }

    private Optional<Recommendation.Proposal> propose(
            TableName fact,
            Optional<SavedModel> saved,
            List<Star> all,
            Multiset<LoggedQuery.Read> reads,
            Optional<Long> budget) {
        Optional<YamlValue> source = saved.map(model -> YamlValue.parse(model.source(), new Problems("")));
        Map<String, Object> base = source.map(YamlValue::plainEntries)
                .orElseGet(
                        () -> NewModel.keys(claim(Names.plainFrom(fact.name())), table(fact), all, models.catalog()));
        int maxRows = Settings.of(store, models.project()).get(Setting.MAX_LOOKUP_ROWS);
        Function<List<Star>, Draft> drafts = stars -> new Draft(
                base,
                saved.map(SavedModel::model),
                fact,
                stars,
                this::table,
                table -> profiler.size(table).rows() > maxRows);
        Function<List<Star>, Probe> probes = stars -> {
            Draft draft = drafts.apply(stars);
            return new Probe(draft, stars, NewModel.spareDimension(draft, table(fact)), models);
        };
        List<Star> stars = all;
        Probe probe;
        try {
            probe = probes.apply(stars);
        } catch (BadInputException e) {
            stars = all.stream()
                    .filter(star -> attempt(star.query(), () -> probes.apply(List.of(star)))
                            .isPresent())
                    .toList();
            probe = probes.apply(stars);
        }
        ModelPlan plan = new ModelPlan(
                saved.map(SavedModel::cubes).orElse(List.of()).stream()
                        .map(each -> Reports.CubeRow.of(store, each))
                        .toList(),
                source,
                reads);
        long sourceBytes = profiler.size(fact).bytes();
        if (!stars.isEmpty()) {
            plan.serve(
                    probe, stars, profiler.estimates(probe.model()), budget.orElse(Math.max(LEAST_DEFAULT_BUDGET, (long)
                            (DEFAULT_SHARE * (double) sourceBytes))));
        }
        String name = probe.model().name();
        plan.unserved().forEach((star, reason) -> reasons.putIfAbsent(star.query(), reason));
        plan.served().forEach((need, speedUp) -> {
            speedUps.merge(need.star().query(), speedUp, Math::min);
            servers.put(need.star().query(), name);
        });
        if (plan.served().isEmpty() && plan.dropped().isEmpty()) {
            return Optional.empty();
        }
        List<Map<String, Object>> cubes = plan.cubes(probe, large -> large ? claim(name + "_distinct") : name);
        String text = YamlWriter.write(
                List.of(),
                drafts.apply(stars)
                        .file(
                                plan.served().keySet().stream()
                                        .map(CuboidRequirements::star)
                                        .toList(),
                                cubes));
        Model checked = models.check("the recommended model", text).model();
        return Optional.of(new Recommendation.Proposal(
                name,
                text,
                saved.map(SavedModel::version).orElse(0L),
                checked.cubes().stream().mapToInt(cube -> cube.cuboids().size()).sum(),
                plan.bytes(),
                sourceBytes,
                plan.dropped()));
    }

    /** Returns a name that no model or cube of the project has, so that applying the file replaces nothing. */
    private String claim(String wanted) {
        String name = Names.unused(wanted, takenNames::contains);
        takenNames.add(name);
        return name;
    }
}
