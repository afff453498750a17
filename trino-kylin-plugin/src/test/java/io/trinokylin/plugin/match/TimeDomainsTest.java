package io.trinokylin.plugin.match;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.Offers;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values that each kind of partition column has in January 2024. */
class TimeDomainsTest {
    @ParameterizedTest
    @CsvSource({
        "date, epoch_millis, 19753, 19754",
        "timestamp(3), epoch_millis, 1706745599999000, 1706745600000000",
        "integer, yyyyMMdd, 20240131, 20240201",
        "bigint, epoch_seconds, 1706745599, 1706745600",
        "integer, epoch_seconds, 1704067200, -2147483648",
        "varchar, yyyy-MM-dd, 2024-01-31, 2024-02-01"
    })
    void aRangeHoldsItsOwnValuesAndNoOthers(String typeName, String format, String inside, String outside) {
        Type type = Offers.TYPES.fromSqlType(typeName);
        TimeAxis axis = new TimeAxis(
                new Column("t", "c", typeName, ""),
                new TimeFormat(format),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        Function<String, Object> value = text -> type.equals(VARCHAR) ? utf8Slice(text) : Long.valueOf(text);
        Domain january = TimeDomains.of(
                axis,
                Optional.of(new TimeRange(LocalDateTime.of(2024, 1, 1, 0, 0), LocalDateTime.of(2024, 2, 1, 0, 0))),
                type);
        assertThat(Arrays.asList(value.apply(inside), value.apply(outside), null))
                .map(january::includesNullableValue)
                .containsExactly(true, false, false);
        assertThat(TimeDomains.of(axis, Optional.empty(), type).isNullAllowed()).isTrue();
        assertThat(TimeDomains.isExact(axis)).isTrue();
    }
}
