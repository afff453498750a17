package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;

class OddNamesTest {
    @Test
    void namesWithQuotesSlashesAndOtherScriptsStayText() {
        Fixture shop = new Fixture("odd_names");
        String table = "\"größe \"\"x\"\" 'y'\"";
        shop.hive(
                "CREATE TABLE " + table
                        + " WITH (partitioned_by = ARRAY['where']) AS SELECT * FROM (VALUES (1, 'a''; --', 2, '../x'), (2, '値', 3, 'a=b/c'), (3, NULL, 5, '../x')) t(\"a/b\\c\", \"地域\", \"x\"\") --\", \"where\")");
        shop.hive("CREATE TABLE \"select\" AS SELECT * FROM (VALUES (1, 'p'), (2, 'q')) t(\"k.1\", \"it's %s\")");
        shop.apply("""
            model: größe
            fact: |-
              $."größe ""x"" 'y'"
            alias: f
            joins:
              - table: $.select
                alias: s
                condition: f."a/b\\c" = s."k.1"
            cubes:
              - name: 立方体
                dimensions: [地域, where, "it's %s"]
                measures:
                  "../total": sum("x"") --")
                  names: count(DISTINCT "地域")""");
        shop.run("build", "立方体");
        shop.assertCube("SELECT \"it's %s\", \"where\", count(DISTINCT \"地域\"), sum(\"x\"\") --\") FROM " + table
                + " LEFT JOIN \"select\" ON \"a/b\\c\" = \"k.1\" GROUP BY 1, 2");
        shop.assertCubeInBothModes("SELECT \"地域\", count(*) FROM " + table + " WHERE \"where\" = '../x' GROUP BY 1");
        assertThat(shop.required(Mode.STOCK, "SELECT sum(\"x\"\") --\") FROM kylin_models.\"odd_names.größe\""))
                .containsExactly(List.of(5L));

        String missed = "SELECT \"it's %s\", \"a/b\\c\", max(\"x\"\") --\" + 1) FROM " + table
                + " JOIN \"select\" ON \"a/b\\c\" = \"k.1\" GROUP BY 1, 2";
        shop.run("drop", "größe");
        shop.applyAndBuild(shop.recommend(missed));
        shop.assertCube(missed);
    }
}
