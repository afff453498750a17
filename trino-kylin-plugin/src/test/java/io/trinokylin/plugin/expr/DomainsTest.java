package io.trinokylin.plugin.expr;

import static io.trino.spi.type.TinyintType.TINYINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class DomainsTest {
    /** Each number stands for one range: its start, its length, and which of its ends it has. */
    private static Domain domain(List<Integer> ranges) {
        return Domain.create(
                ValueSet.copyOfRanges(
                        TINYINT,
                        ranges.stream()
                                .map(code -> Range.range(
                                        TINYINT,
                                        code % 5L,
                                        (code / 5 & 1) == 0,
                                        code % 5L + 1 + code / 20,
                                        (code / 5 & 2) == 0))
                                .toList()),
                false);
    }

    @Property(seed = "1")
    void containsComparesValues(
            @ForAll @Size(max = 3) List<@IntRange(max = 59) Integer> outer,
            @ForAll @Size(max = 2) List<@IntRange(max = 59) Integer> inner) {
        assertThat(Domains.contains(domain(outer), domain(inner)))
                .isEqualTo(LongStream.range(0, 10)
                        .allMatch(value -> domain(outer).includesNullableValue(value)
                                || !domain(inner).includesNullableValue(value)));
    }
}
