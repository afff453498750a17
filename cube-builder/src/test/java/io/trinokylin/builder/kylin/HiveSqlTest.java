package io.trinokylin.builder.kylin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.sql.ExpressionFormatter;
import io.trinokylin.builder.MutatedTextTest;
import io.trinokylin.builder.model.Scope;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveSqlTest {
    private static String translate(String sql) {
        TableName table = new TableName("db", "sales");
        Columns columns =
                new Columns(Map.of(table, Map.of("a", "int", "b", "int", "s", "string", "dt", "date", "order", "int")));
        columns.add(table, Optional.of("f"));
        return HiveSql.translate(sql, columns);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        `F`.`A` + DB.SALES.B * 2L           | (f.a + (f.b * 2))
        nvl(`order`, 0) == 1 && !isnull(s)  | ((COALESCE(f."order", 0) = 1) AND (NOT (f.s IS NULL)))
        s = "it's \\"x\\" == a"             | (f.s = 'it''s "x" == a')
        DT >= '2012-01-01' AND s <=> '2012-01-01' | ((f.dt >= date '2012-01-01') AND (f.s IS NOT DISTINCT FROM '2012-01-01'))
        substr(s, 0, 4)                     | substr(f.s, 1, 4)
            substring(s, a)                     | substr(f.s, if(f.a = 0, 1, f.a))
            CAST(a / b AS INT)                  | TRY_CAST(truncate(TRY_CAST((CAST(f.a AS double) / NULLIF(f.b, 0)) AS decimal(38, 18))) AS int)
            CAST(s AS DATE)                     | TRY_CAST(f.s AS date)
            a % b + ln(a)                       | f.a % NULLIF(f.b, 0) + if(f.a > 0, ln(f.a))
            trim(s)                             | trim(BOTH ' ' FROM f.s)
            a / b                               | (CAST(f.a AS double) / NULLIF(f.b, 0))
        CAST(a AS STRING) IN ('1')          | (CAST(f.a AS varchar) IN ('1'))
        datediff(dt, date_sub(dt, 1))       | date_diff('day', date(date_add('day', -(1), date(f.dt))), date(f.dt))
        """)
    void keepsTheMeaning(String hive, String trino) {
        assertThat(translate(hive)).isEqualTo(ExpressionFormatter.formatExpression(Scope.parse(trino)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        greatest(a, b)     | not certain
            my_udf(a)          | function my_udf
        s RLIKE 'x'        | not valid SQL
        s = 'a\\tb'        | escapes
        dt < current_date  | changes from one query to the next
        """)
    void refusesWhatItCannotKeep(String hive, String reason) {
        assertThatThrownBy(() -> translate(hive))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }

    @Property(tries = 1000, seed = "1")
    void mutatedTextGivesSqlOrAClearError(@ForAll Random random) {
        MutatedTextTest.mutate(
                random,
                HiveSqlTest::translate,
                "nvl(`order`, 0) == 1 && !isnull(s)",
                "CAST(substr(s, 0, 4) AS INT) / 2L",
                "s = \"it's\" OR dt >= '2012-01-01'");
    }
}
