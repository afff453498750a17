package io.trinokylin.builder;

import io.trinokylin.builder.model.ModelReader;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.task.CapturedView;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A catalog without a server. An expression's form is its text, and its type that of its first column. */
public final class FakeCatalog implements SourceCatalog {
    private final Map<TableName, TableInfo> tables = new HashMap<>();
    private final Map<TableName, View> views = new HashMap<>();
    private final Map<TableName, Function<Optional<String>, CapturedView>> joined = new HashMap<>();
    private final Map<String, List<String>> samples = new HashMap<>();

    /** Adds a table of the schema s, given columns like {@code "v bigint"}. A partition column's name starts with *. */
    public FakeCatalog table(String name, String... columns) {
        Map<String, String> types = new LinkedHashMap<>();
        Map<String, String> fingerprint = new HashMap<>();
        for (String column : columns) {
            String[] parts = column.replace("*", "").split(" ", 2);
            fingerprint.put(parts[0], (column.startsWith("*") ? SchemaFingerprint.KEY : types.size()) + " " + parts[1]);
            types.put(parts[0], parts[1]);
        }
        tables.put(
                new TableName("s", name),
                new TableInfo(
                        new TableName("s", name), types, new SchemaFingerprint("", fingerprint), List.of("$path")));
        return this;
    }

    public FakeCatalog view(String name, String sql, String... columns) {
        views.put(new TableName("s", name), new View(sql, Optional.empty(), Optional.empty(), List.of(columns)));
        return this;
    }

    /** Adds a view that only Trino could open, with each column's SQL. */
    public FakeCatalog joinedView(String name, CapturedView captured, Map<String, String> columns) {
        joined.put(
                new TableName("s", name),
                column -> new CapturedView(captured.tables(), captured.where(), column.map(columns::get)));
        return view(name, "WITH w AS (SELECT 1) TABLE w", columns.keySet().toArray(String[]::new));
    }

    @Override
    public CapturedView captureView(TableName view, Optional<String> column) {
        return joined.get(view).apply(column);
    }

    /** A table has as many rows as columns. */
    @Override
    public long rows(TableName table) {
        return describe(table).types().size();
    }

    /** Only a column called id is a key. */
    @Override
    public boolean isUnique(Join join) {
        return join.primaryKey().stream().anyMatch(key -> key.sql().endsWith(".id\""));
    }

    public FakeCatalog values(String column, String... values) {
        samples.put(column, List.of(values));
        return this;
    }

    public Model model(String yaml) {
        return ModelReader.read("model.yaml", yaml, this, new Settings(Map.of()));
    }

    /** Returns the first cube of a model. */
    public SavedCube cube(String yaml) {
        Model model = model(yaml);
        return new SavedCube("id", "default", model, model.cubes().getFirst(), true, Optional.empty());
    }

    @Override
    public String name() {
        return "kylin";
    }

    @Override
    public Optional<View> view(TableName name) {
        return Optional.ofNullable(views.get(name));
    }

    @Override
    public TableInfo describe(TableName table) {
        return Optional.ofNullable(tables.get(table))
                .orElseThrow(() -> new BadInputException("Table %s does not exist".formatted(table)));
    }

    @Override
    public List<RowFilter.Restriction> captureFilter(String sql, List<Column> columns) {
        return List.of(new RowFilter.Restriction(capture(sql, columns), List.of(), false));
    }

    @Override
    public ExpressionTree capture(String sql, List<Column> columns) {
        return new ExpressionTree(
                ExpressionTree.Kind.CALL, sql, columns.getFirst().type(), List.of());
    }

    @Override
    public List<String> sample(TableName table, String sql, boolean ofPartitions) {
        return samples.getOrDefault(sql.replace("\"", ""), List.of());
    }
}
