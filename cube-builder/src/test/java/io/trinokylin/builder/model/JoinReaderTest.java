package io.trinokylin.builder.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.builder.FakeCatalog;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.CapturedView;
import io.trinokylin.store.task.CapturedView.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins as users write them, and those inside views. */
class JoinReaderTest {
    private final FakeCatalog catalog = new FakeCatalog()
            .table("sales", "store_id bigint", "qty bigint", "code varchar", "ts date", "a bigint", "b bigint")
            .table("store", "id bigint", "region varchar", "opened date", "closed date")
            .table("tags", "store bigint", "tag varchar");

    private Join join(String condition) {
        return catalog.model(
                        "{model: m, fact: s.sales, joins: [{table: s.store, condition: \"%s\"}], cubes: [{name: c, dimensions: [region]}]}"
                                .formatted(condition))
                .joins()
                .getFirst();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ts >= opened AND ts < closed                           | false | false
            opened <= ts AND (closed IS NULL OR closed > ts)       | false | true
            ts BETWEEN opened AND coalesce(closed, current_date)   | true  | true
            ts >= opened AND ts < coalesce(closed, DATE '9999-12-31') | false | false
            """)
    void aPeriodIsReadInEachSpelling(String period, boolean endIncluded, boolean open) {
        Join.Limit end =
                join("store_id = id AND " + period).period().orElseThrow().end();
        assertThat(List.of(end.included(), end.open())).containsExactly(endIncluded, open);
    }

    @Test
    void aFilterOrAnExpressionMakesAnotherJoin() {
        List<Join> joins = Stream.of(
                        "store_id = id",
                        "store_id + 1 = id",
                        "lower(code) = lower(region)",
                        "store_id = id AND closed IS NULL")
                .map(this::join)
                .toList();
        assertThat(joins).extracting(Join::id).doesNotHaveDuplicates();
        assertThat(joins).extracting(Join::derivable).containsExactly(true, true, false, true);
        assertThat(join("id = store_id").id()).isEqualTo(joins.getFirst().id());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            store_id > id                                          | needs an equality
            store_id = id AND ts >= opened                         | may add one period
            store_id = id AND qty > 0                              | belongs in the model's filter
            store_id = id OR qty = id                              | neither a comparison nor a filter
            store_id = id AND coalesce(closed, current_date) > opened | changes from one query to the next
            """)
    void anotherConditionIsRefused(String condition, String reason) {
        assertThatThrownBy(() -> join(condition)).hasMessageContaining(reason);
    }

    private Model ofView(List<Table> tables, String... where) {
        return catalog.joinedView(
                        "v",
                        new CapturedView(tables, List.of(where), Optional.empty()),
                        Map.of("region", "\"0.region\""))
                .model("{model: m, fact: s.v, cubes: [{name: c, dimensions: [region]}]}");
    }

    private static Table table(String name, String... on) {
        return new Table(new TableName("s", name), on.length == 0 ? Optional.empty() : Optional.of(List.of(on)), false);
    }

    @Test
    void aViewsLargestTableIsTheFactAndItsKeysDecideTheJoins() {
        Model model = ofView(
                List.of(table("store"), table("sales"), table("tags", "\"2.store\" = \"0.id\"")),
                "\"0.id\" = \"1.store_id\"",
                "\"0.closed\" IS NULL",
                "\"1.qty\" > \"0.id\"");
        assertThat(model.fact().name()).isEqualTo("sales");
        assertThat(model.joins())
                .extracting(join -> join.alias() + " " + join.kind() + " " + join.strategy() + " "
                        + join.filter().isPresent())
                .containsExactly("v_store INNER SNAPSHOT true", "v_tags LEFT TO_MANY false");
        assertThat(model.filter().orElseThrow().sql()).contains("v_sales.qty");
        assertThatThrownBy(() -> ofView(List.of(table("store"), table("sales")), "\"0.id\" > \"1.store_id\""))
                .hasMessageContaining("joins s.store on no equality");
    }
}
