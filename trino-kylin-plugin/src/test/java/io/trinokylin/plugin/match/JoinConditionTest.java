package io.trinokylin.plugin.match;

import static io.trinokylin.plugin.match.Matching.match;
import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.catalog.BuiltCube;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which conditions of a query are a model's join. The segment's times end on 6 January 2024. */
class JoinConditionTest {
    private static String joined(String foreign, String where, String periodEnd, String join) {
        BuiltCube cube = new TestCube()
                .joinStore(foreign, Optional.ofNullable(where), Optional.ofNullable(periodEnd))
                .cuboid("region")
                .segment(1, "2024-01-05/a")
                .build();
        return match(cube, "SELECT region, count(*) FROM sales %s GROUP BY 1".formatted(join));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            closed                              | (ts < closed OR closed IS NULL)                        | [region] in 1
            closed                              | (closed IS NULL OR closed > ts)                        | [region] in 1
            closed                              | ts < coalesce(closed, DATE '9999-12-31')               | [region] in 1
            closed                              | ts < coalesce(closed, TIMESTAMP '2024-01-07 00:00:00') | [region] in 1
            closed                              | ts < coalesce(closed, TIMESTAMP '2030-01-01 00:00 UTC') | [region] in 1
            closed                              | ts < coalesce(closed, DATE '2024-01-05')               | the query ends an open period in another way
            closed                              | ts < closed                                            | model m does not join
            closed                              | (ts <= closed OR closed IS NULL)                       | model m does not join
            closed                              | (ts < closed OR opened IS NULL)                        | model m does not join
            closed                              | (CAST(ts AS date) < closed OR closed IS NULL)          | model m does not join
            coalesce(closed, DATE '9999-12-31') | (ts < closed OR closed IS NULL)                        | [region] in 1
            coalesce(closed, DATE '2024-01-05') | ts < coalesce(closed, DATE '2024-01-05')               | [region] in 1
            coalesce(closed, DATE '2024-01-05') | (ts < closed OR closed IS NULL)                        | the query ends an open period in another way
            """)
    void anOpenPeriodMatchesInEverySpellingThatFindsTheSameRows(String modelled, String asked, String expected) {
        assertThat(joined("store_id", null, modelled, "LEFT JOIN store ON id = store_id AND ts >= opened AND " + asked))
                .startsWith(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            store_id + 1 |                | JOIN store ON id = 1 + store_id                                     | [region] in 1
            store_id + 1 |                | JOIN store ON id = store_id                                         | model m does not join
            store_id     | closed IS NULL | LEFT JOIN store ON id = store_id AND closed IS NULL                 | [region] in 1
            store_id     | tier > 1       | JOIN store ON id = store_id WHERE tier >= 2                         | [region] in 1
            store_id     | tier > 1       | JOIN store ON id = store_id WHERE tier > 2                          | it lacks the dimension tier
            store_id     | tier > 1       | JOIN store ON id = store_id WHERE tier > 0                          | model m does not join
            store_id     | tier > 1       | LEFT JOIN store ON id = store_id WHERE tier > 1                     | model m does not join
            store_id     |                | LEFT JOIN store ON id = store_id AND region BETWEEN 'a' AND 'b'     | [region] in 1
            store_id     |                | LEFT JOIN store ON id = store_id AND (region = 'a' OR region IS NULL) | [region] in 1
            store_id     |                | LEFT JOIN store ON id = store_id AND region > channel               | it lacks the dimension channel
            """)
    void keysMayBeExpressionsAndLookupsMayBeFiltered(String foreign, String where, String join, String expected) {
        assertThat(joined(foreign, where, null, join)).startsWith(expected);
    }
}
