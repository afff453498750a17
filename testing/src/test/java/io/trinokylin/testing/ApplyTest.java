package io.trinokylin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ApplyTest {
    private static Fixture shop;

    @BeforeAll
    static void create() {
        shop = new Fixture("applied").shop();
    }

    private static List<String> problems(String yaml) {
        String file = shop.file(yaml);
        Product.Outcome outcome = shop.attempt("apply", file);
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(2);
        return outcome.err().replace(file + ":", "").lines().toList();
    }

    @Test
    void reportsEveryMistakeWithItsLineAndFix() {
        assertThat(problems("""
                model: bad
                fact: $.sales
                joins:
                  - table: $.store
                    type: lft
                    condition: sales.channel = store.store_id
                partition: {column: channel}
                cubes:
                  - name: bad
                    dimensions: [chanel, store_id, region, region]
                    measures:
                      a: sum(cust)
                      b: median(qty)
                      c: sum(qty + day(current_date))
                      d: sum(qty + 'x')
                      e: sum(qty
                    dimension: []
                    aggregation_groups:
                      - includes: [region, tier]
                        joints: [region, chanel]
                    grace_period: soon
                """))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("5: 'lft' is not valid for type. Did you mean left?"),
                        line -> assertThat(line).startsWith("6: ").contains("compares varchar with integer"),
                        line -> assertThat(line)
                                .startsWith("7: channel has values like")
                                .contains("format:"),
                        line -> assertThat(line).isEqualTo("10: No table has a column chanel. Did you mean channel?"),
                        line -> assertThat(line)
                                .isEqualTo(
                                        "10: Column store_id is in more than one table. Write sales.store_id or store.store_id"),
                        line -> assertThat(line).startsWith("10: region repeats the dimension region"),
                        line -> assertThat(line).startsWith("12: sum cannot aggregate values of type varchar"),
                        line -> assertThat(line).startsWith("13: A measure cannot use median"),
                        line -> assertThat(line).startsWith("14: current_date changes from one query to the next"),
                        line -> assertThat(line).startsWith("15: Cannot apply operator"),
                        line -> assertThat(line).startsWith("16: 'sum(qty' is not valid SQL"),
                        line -> assertThat(line).isEqualTo("17: Unknown key 'dimension'. Did you mean dimensions?"),
                        line -> assertThat(line)
                                .isEqualTo("19: tier is not one of the cube's dimensions. Add it to dimensions"),
                        line -> assertThat(line).startsWith("20: Expected a list of lists"),
                        line -> assertThat(line).startsWith("21: 'soon' is not a length of time"));
        assertThat(shop.json("models")).extracting(model -> model.get("name")).doesNotContain("bad");
    }

    @Test
    void aMissingTableIsOneMistake() {
        assertThat(problems(Fixture.shopModel().replace("table: $.store", "table: $.stores")))
                .singleElement()
                .asString()
                .startsWith("5: Table applied.stores does not exist");
    }

    @Test
    void refusesTooManyCuboidsWithoutListingThem() {
        List<String> names =
                IntStream.range(0, 60).mapToObj(index -> "c" + index).toList();
        shop.hive(names.stream().map(name -> "1 " + name).collect(joining(", ", "CREATE TABLE wide AS SELECT ", "")));
        Function<Integer, String> model =
                count -> "model: wide\nfact: $.wide\ncubes:\n- name: wide\n  dimensions: " + names.subList(0, count);
        assertThat(problems(model.apply(60)))
                .singleElement()
                .asString()
                .startsWith("4: The cube has at least 1,152,921,504,606,846,975 cuboids, and the limit is 4,096");
        assertThat(problems(model.apply(13))).singleElement().asString().contains("8,191");
        assertThat(shop.run("apply", "--dry-run", shop.file(model.apply(13) + "\n  settings: {max_cuboids: 10000}")))
                .contains("8191 cuboids");
    }

    @Test
    void readsFilesAsPeopleSaveThem() throws IOException {
        String clean = shop.run("apply", "--dry-run", "--json", shop.file(Fixture.shopModel()));
        String text = Files.readString(Path.of(shop.file(Fixture.shopModel())));
        for (byte[] variant : List.of(
                ("\uFEFF" + text.replace("\n", "\r\n\r\n")).getBytes(UTF_8),
                text.getBytes(StandardCharsets.UTF_16),
                text.toUpperCase(ENGLISH).getBytes(UTF_8))) {
            assertThat(shop.run(
                            "apply",
                            "--dry-run",
                            "--json",
                            Files.write(Path.of(shop.file("")), variant).toString()))
                    .isEqualTo(clean);
        }
    }

    @Test
    void aDuplicateLookupKeyFailsTheBuildAndIsNamed() {
        Fixture duplicated = new Fixture("duplicated").shop();
        duplicated.hive("INSERT INTO store VALUES (2, 'south', 'gold'), (NULL, 'a', 'b'), (NULL, 'a', 'b')");
        Product.Outcome outcome = duplicated.attempt("build", "shop");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("Lookup duplicated.store has a duplicate key: 2 rows have store_id = 2");
        assertThat(duplicated.segments("shop")).isEmpty();
        assertThat(duplicated.json("jobs")).extracting(job -> job.get("status")).containsExactly("ERROR");
    }

    @Test
    void namesThatNeedQuotingStayText() {
        Fixture odd = new Fixture("odd");
        odd.hive(
                "CREATE TABLE \"order\" AS SELECT * FROM (VALUES (1, 'x', 2, 'é'), (1, 'y', 3, 'é'), (2, 'x', 5, 'ß')) t(\"select\", \"it's \"\"so\"\"/--\", \"unit price\", \"größe\")");
        odd.hive(
                "CREATE TABLE \"group\" AS SELECT * FROM (VALUES (BIGINT '1', 'x', 'a'), (2, 'x', 'b')) t(\"from\", \"a;b\", \"名前\")");
        odd.apply("""
                model: odd
                fact: $.order
                joins:
                  - table: $.group
                    condition: '"select" = "from" AND "a;b" = "it''s ""so""/--"'
                cubes:
                  - {name: one, dimensions: [select, größe, 名前], measures: {total: sum("unit price")}}
                  - {name: two, dimensions: [unit price]}
                """);
        odd.run("sync");
        odd.assertCube(
                "SELECT \"名前\", \"größe\", sum(\"unit price\") FROM \"order\" JOIN \"group\" ON \"select\" = \"from\" AND \"a;b\" = \"it's \"\"so\"\"/--\" GROUP BY 1, 2");
        odd.assertCubeInBothModes("SELECT \"unit price\", count(*) FROM \"order\" GROUP BY 1");
        assertThat(odd.required(Fixture.Mode.STOCK, "SELECT sum(\"unit price\") FROM kylin_models.\"odd.odd\""))
                .containsExactly(List.of(7L));
    }

    @Test
    void statesAndDroppingDecideWhetherACubeAnswers() {
        Fixture held = new Fixture("held").shop();
        String total = "SELECT sum(qty) FROM sales";
        held.assertHive(total, "it is not built");
        held.run("drop", "shop");
        held.apply(Fixture.shopModel() + "    hold_offline: true\n");
        held.run("build", "shop");
        held.assertHive(total, "it is offline");
        held.run("online", "shop");
        held.assertCubeInBothModes(total);
        held.run("purge", "shop");
        held.assertHive(total, "it is not built");
        held.run("drop", "shop");
        assertThat(held.json("cubes")).isEmpty();
        assertThat(held.attempt("build", "shop").status()).isEqualTo(2);
        assertThat(held.attempt("sync").status()).isEqualTo(1);
    }
}
