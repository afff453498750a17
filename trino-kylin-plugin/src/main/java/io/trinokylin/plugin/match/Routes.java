package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Suppliers;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.buckets.TimeTerm;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Domains;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Restrictions;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.segment.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Works out, for one query and one cube, how expressions follow from dimensions. */
public final class Routes {
    private static final Route NONE = _ -> Optional.empty();

    private final Map<Expr, Route> known = new HashMap<>();
    private final BuiltCube cube;
    private final Binding binding;
    private final TypeManager types;
    private final Predicate<ExpressionTree> holdsInSession;

    private final Map<Expr, Route> exact = new HashMap<>();
    private final List<Bucketing> bucketings;
    private final ValueFacts facts = new ValueFacts(this);
    private final Map<RowTest, List<Counters.Counter>> counters = new HashMap<>();

    /** The expressions of time that stand for a value of each bucket, by the column that will hold that value. */
    private final BiMap<Field, Expr> bucketTerms = HashBiMap.create();

    /**
     * Creates the routes.
     *
     * @param holdsInSession which stored expressions have the same value in the query's session as in the builder's
     * @param bucketings the dimensions whose buckets may stand in for their columns, at most one for each.
     *     {@link BucketResolver} must check whatever is routed through them
     */
    public Routes(
            BuiltCube cube,
            Binding binding,
            TypeManager types,
            Predicate<ExpressionTree> holdsInSession,
            List<Bucketing> bucketings) {
        this.cube = cube;
        this.binding = binding;
        this.types = types;
        this.holdsInSession = holdsInSession;
        this.bucketings = bucketings;
    }

    static String bucketRelation(String dimension) {
        return "$buckets of " + dimension;
    }

    List<Bucketing> bucketings() {
        return bucketings;
    }

    Expr bucketTerm(Field column) {
        return requireNonNull(bucketTerms.get(column));
    }

    BuiltCube cube() {
        return cube;
    }

    Binding binding() {
        return binding;
    }

    ValueFacts facts() {
        return facts;
    }

    List<Counters.Counter> counters(RowTest test) {
        return counters.computeIfAbsent(test, _ -> Counters.of(test, this));
    }

    /** Returns the routes for the same query with other conditions. */
    Routes with(List<Condition> conditions) {
        return new Routes(cube, binding.with(conditions), types, holdsInSession, bucketings);
    }

    /** Returns whether a cuboid with all the dimensions could compute an expression. */
    boolean isRouted(Expr expression) {
        return of(expression).from(Route.Contents.EVERYTHING).isPresent();
    }

    /** Fails unless the joins are made in the query's session as they were in the builder's. */
    void checkSession() throws NoMatch {
        if (!binding.assumptions().sessionless().stream().allMatch(holdsInSession)) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS,
                    "a join's condition depends on the session's time zone or locale, and the cube was built in UTC and US English");
        }
    }

    /**
     * Returns what the model's filter says of the query's expressions, and fails unless the query's own filter implies
     * it.
     */
    public Map<Expr, Domain> modelFilter() throws NoMatch {
        Map<Expr, Domain> domains = new HashMap<>();
        for (RowFilter.Restriction restriction :
                cube.model().filter().map(RowFilter::restrictions).orElse(List.of())) {
            Condition implying = binding.conditions().stream()
                    .filter(condition -> matches(condition.expression(), restriction.tree())
                            && condition
                                    .expression()
                                    .type()
                                    .getDisplayName()
                                    .equals(restriction.tree().type()))
                    .filter(condition -> Domains.contains(
                            Restrictions.domain(
                                    restriction, condition.expression().type()),
                            condition.domain()))
                    .findFirst()
                    .orElseThrow(() -> new NoMatch(
                            NoMatch.Stage.JOINS,
                            "it holds only the rows where %s, and the query's filter does not imply that",
                            cube.model().filter().orElseThrow().sql()));
            domains.put(
                    implying.expression(),
                    Restrictions.domain(restriction, implying.expression().type()));
        }
        return domains;
    }

    boolean matches(Expr expression, ModelExpression modelled) {
        return matches(expression, modelled.tree());
    }

    boolean matches(Expr expression, ExpressionTree tree) {
        return ExpressionTrees.matches(expression, tree) && holdsInSession.test(tree);
    }

    /**
     * Returns the route to something that follows from a join's foreign key, and fails if no cuboid could have that.
     */
    Route requireKey(Join join, Field result) throws NoMatch {
        List<Route> key = foreignKey(join);
        for (int index = 0; index < key.size(); index++) {
            ModelExpression part = join.foreignKey().get(index);
            require(
                    Field.stored(part.asColumn().map(Column::name).orElse(part.sql()), type(part.type())),
                    key.get(index));
        }
        return contents -> Route.from(key, contents).map(_ -> result);
    }

    /** Returns the route, and fails if no cuboid could have it. */
    Route require(Expr expression) throws NoMatch {
        return require(expression, of(expression));
    }

    Route require(Expr expression, Route route) throws NoMatch {
        if (route.from(Route.Contents.EVERYTHING).isEmpty()) {
            throw new NoMatch(
                    NoMatch.Stage.COLUMNS,
                    "it lacks the dimension %s. Add it to the cube's dimensions",
                    expression
                            .fields()
                            .filter(field -> field.inFiles() || !isRouted(field))
                            .map(Field::name)
                            .distinct()
                            .collect(joining(" and ")));
        }
        return route;
    }

    public Route of(Expr expression) {
        Route route = known.get(expression);
        if (route == null) {
            route = find(expression);
            known.put(expression, route);
        }
        return route;
    }

    /**
     * Returns the route to an expression that is only tested. Buckets can pass a test of a column whose values they
     * cannot give.
     */
    Route ofTested(Expr expression) {
        return expression instanceof Field ? of(expression).or(bucket(expression)) : of(expression);
    }

    private Route find(Expr expression) {
        if (bucketings.isEmpty() || !(expression instanceof Apply apply)) {
            return exact(expression);
        }
        if (bucketingOf(apply).isEmpty()) {
            return whole(apply).or(fromArguments(apply, this::of));
        }
        return exact(apply)
                .or(hasOtherDimension(apply) ? fromArguments(apply, this::of) : NONE)
                .or(TimeTerm.mayBeConstant(apply) ? bucket(apply) : NONE);
    }

    /** Returns the route that needs no buckets. */
    private Route exact(Expr expression) {
        Route route = exact.get(expression);
        if (route == null) {
            route = switch (expression) {
                case Expr.Literal literal -> _ -> Optional.of(literal);
                case Field field when field.inFiles() -> stored(field.name(), field);
                case Field field -> dimension(field).or(equalKey(field)).or(derived(field));
                case Apply apply -> whole(apply).or(fromArguments(apply, this::exact));
            };
            exact.put(expression, route);
        }
        return route;
    }

    /** Returns the route to a call that needs none to its arguments. */
    private Route whole(Apply apply) {
        return dimension(apply).or(unmatched(apply)).or(element(apply));
    }

    private static Route fromArguments(Apply apply, Function<Expr, Route> routes) {
        List<Route> arguments = apply.arguments().stream().map(routes).toList();
        return contents ->
                Route.from(arguments, contents).map(stored -> new Apply(apply.function(), stored, apply.type()));
    }

    /** In {@code hour(ts) + month(ts)}, the hour may be a dimension of its own beside daily buckets. */
    private boolean hasOtherDimension(Apply apply) {
        return apply.arguments().stream()
                .anyMatch(argument -> argument instanceof Apply inner
                        && (dimension(inner).from(Route.Contents.EVERYTHING).isPresent() || hasOtherDimension(inner)));
    }

    private Optional<Bucketing> bucketingOf(Expr expression) {
        List<Field> fields = expression.fields().distinct().toList();
        return bucketings.stream()
                .filter(bucketing -> fields.size() == 1 && is(fields.getFirst(), bucketing.column()))
                .findFirst();
    }

    private Route bucket(Expr term) {
        return bucketingOf(term)
                .<Route>map(bucketing -> {
                    String id = bucketing.dimension().id();
                    Optional<Expr> column = Optional.of(bucketTerms
                            .inverse()
                            .computeIfAbsent(
                                    term,
                                    _ -> new Field(
                                            bucketRelation(id), Integer.toString(bucketTerms.size()), term.type())));
                    return contents -> contents.columns().test(id) ? column : Optional.empty();
                })
                .orElse(NONE);
    }

    Field stored(Bucketing bucketing) {
        return Field.stored(
                bucketing.dimension().id(), type(bucketing.dimension().type()));
    }

    private Route dimension(Expr expression) {
        Route route = NONE;
        for (NamedExpression dimension : cube.cube().dimensions()) {
            ModelExpression modelled = dimension.expression();
            if (matches(expression, modelled)) {
                route = route.or(stored(modelled, expression.type()));
            }
        }
        return route;
    }

    private Route stored(ModelExpression dimension, Type type) {
        return stored(dimension.id(), Exprs.cast(Field.stored(dimension.id(), type(dimension.type())), type));
    }

    private static Route stored(String column, Expr expression) {
        Optional<Expr> found = Optional.of(expression);
        return contents -> contents.columns().test(column) ? found : Optional.empty();
    }

    /** A map's subscript fails where {@code element_at} is NULL, and is the same elsewhere. */
    private Route element(Apply apply) {
        Expr lenient = new Apply("element_at", apply.arguments(), apply.type());
        return apply.function().equals("$operator$subscript")
                        && apply.argument(0).type() instanceof MapType
                        && facts.holdsEverywhere(segment -> facts.hasNoNull(lenient, segment))
                ? dimension(lenient)
                : NONE;
    }

    /** A lookup's key is NULL exactly where a row found no match, which every cuboid records. */
    private Route unmatched(Apply test) {
        return cube.model().joins().stream()
                .filter(join -> test.calls(IS_NULL_FUNCTION_NAME)
                        && join.precomputed()
                        && test.argument(0)
                                .fields()
                                .allMatch(field -> field.relation().equals(join.alias()))
                        && Exprs.unwiden(test.argument(0)) instanceof Field
                        && join.primaryKey().stream().anyMatch(key -> matches(test.argument(0), key)))
                .map(join -> stored(
                        join.matched().id(),
                        Exprs.not(Field.stored(join.matched().id(), BOOLEAN))))
                .findFirst()
                .orElse(NONE);
    }

    /** Returns the columns that a join makes equal to one, on the rows on which that is not NULL. */
    Stream<Field> equalColumns(Field field) {
        return cube.model().joins().stream().flatMap(join -> equalColumns(field, join));
    }

    private Stream<Field> equalColumns(Field field, Join join) {
        return join.keys().stream()
                .flatMap(key -> key
                        .primary()
                        .asColumn()
                        .flatMap(primary -> key.foreign().asColumn().map(foreign -> {
                            boolean reversed = binding.inner().contains(join.alias()) && is(field, foreign);
                            return is(field, primary) || reversed ? field(reversed ? primary : foreign) : null;
                        }))
                        .stream());
    }

    /** Either side of an inner join's equality stands for the other. */
    private Route equalKey(Field field) {
        return cube.model().joins().stream()
                .filter(join -> binding.inner().contains(join.alias()))
                .flatMap(join -> equalColumns(field, join))
                .map(this::dimension)
                .<Route>map(other -> contents -> other.from(contents).map(stored -> Exprs.cast(stored, field.type())))
                .reduce(Route::or)
                .orElse(NONE);
    }

    /** Any column of a snapshot follows from the foreign key. */
    private Route derived(Field field) {
        Optional<Column> column = cube.columns(field.relation()).stream()
                .filter(candidate -> !candidate.ofFact() && is(field, candidate))
                .findFirst();
        if (column.isEmpty() || !cube.model().join(field.relation()).derivable()) {
            return NONE;
        }
        Supplier<String> id = Suppliers.memoize(column.get()::id);
        List<Route> key = foreignKey(cube.model().join(field.relation()));
        return contents -> Route.from(key, contents).isPresent()
                        && contents.snapshotColumns().test(id.get())
                ? Optional.of(field)
                : Optional.empty();
    }

    private List<Route> foreignKey(Join join) {
        return join.foreignKey().stream()
                .map(key -> key.asColumn()
                        .map(this::field)
                        .map(column -> dimension(column).or(derived(column)))
                        .orElseGet(() ->
                                cube.cube().dimension(key.id()).isPresent() ? stored(key, type(key.type())) : NONE))
                .toList();
    }

    /** Returns the joins to snapshots that routed expressions need. */
    List<LookupJoin> lookups(Stream<Expr> routed, Route.Contents contents, Segment segment) {
        Set<String> needed = routed.flatMap(Expr::fields).map(Field::relation).collect(toCollection(HashSet::new));
        List<LookupJoin> lookups = new ArrayList<>();
        for (Join join : cube.model().joins().reversed()) {
            if (needed.contains(join.alias())) {
                List<Expr> key = Route.from(foreignKey(join), contents).orElseThrow();
                key.stream().flatMap(Expr::fields).forEach(field -> needed.add(field.relation()));
                lookups.add(LookupJoin.of(
                        join.alias(),
                        join,
                        key,
                        cube.columns(join.alias()),
                        requireNonNull(segment.lookups().get(join.id())).snapshot(),
                        types));
            }
        }
        return lookups;
    }

    /** Returns the names of the dimensions that a cuboid needs for some routed expressions. */
    public List<String> dimensionNames(Stream<Expr> routed) {
        return cube.cube()
                .dimensionNames(routed.flatMap(this::dimensionIds).distinct().toList());
    }

    private Stream<String> dimensionIds(Expr routed) {
        return routed.fields()
                .map(field -> bucketTerms.containsKey(field)
                        ? stored(bucketingOf(bucketTerm(field)).orElseThrow())
                        : field)
                .flatMap(field -> field.inFiles()
                        ? Stream.of(field.name())
                        : Route.from(foreignKey(cube.model().join(field.relation())), Route.Contents.EVERYTHING)
                                .orElse(List.of())
                                .stream()
                                .flatMap(this::dimensionIds));
    }

    public static boolean is(Field field, Column column) {
        return field.name().equals(column.name())
                && field.relation().equals(column.alias())
                && field.type().getDisplayName().equals(column.type());
    }

    private Field field(Column column) {
        return new Field(column.alias(), column.name(), type(column.type()));
    }

    Type type(String name) {
        return types.getType(TypeId.of(name));
    }
}
