package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The console's journeys, in a browser. */
class ConsolePageTest {
    private static RunningConsole console;
    private static Browser page;

    @BeforeAll
    static void start() {
        Assumptions.assumeTrue(
                Browser.find("chromedriver").isPresent() || System.getenv("CI") != null, "Chromium is not installed");
        console = new RunningConsole();
        page = new Browser();
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(page).ifPresent(Browser::close);
        Optional.ofNullable(console).ifPresent(RunningConsole::close);
    }

    @BeforeEach
    void logIn() {
        page.open("about:blank");
        page.open(console.link);
        page.await("Log out");
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(page.errors()).isEmpty();
    }

    private static void visit(String title, String text, String picture) {
        page.click(title);
        page.await(text);
        page.shoot(picture);
    }

    @Test
    void designsBuildsAndQueriesTheBenchmarksCube() {
        Fixture ssb = DesignTest.copyOfSsb("retail");
        page.click("New project");
        page.type("Name", "retail");
        page.click("Create");
        Fixture.eventually(
                "the project exists",
                () -> console.ok("GET", "me", null).path("roles").has("retail"));
        page.open(console.url + "#/retail/jobs");
        visit("Jobs", "No jobs yet", "jobs-empty");
        visit("Queries", "No queries yet", "queries-empty");
        visit("Sources", "Choose a table", "sources-empty");
        page.type("Find a table", "retail.");
        visit("lineorder", "lo_ordermonth", "sources");
        visit("Models", "No models yet", "models-empty");
        visit("New model", "Add the fact table first", "editor-empty");

        design();
        visit("Review and save", "- [c_region, c_nation, c_city, s_region, s_nation, s_city, d_year]", "editor-diff");
        page.click("Save");
        page.await("A cube of model ssb");
        page.awaitElement(".track .gap");
        page.shoot("cube-empty");
        page.click("Build");
        page.type("Segment size", "year");
        page.click("Build");
        page.awaitElement(".job .badge.running");
        page.await("Build segment");
        page.shoot("jobs-running");
        page.awaitElement(".job header .badge.finished");
        assertThat(ssb.segments("ssb")).hasSize(7);

        Ssb.queries().forEach(query -> ssb.assertCube(query.sql()));
        String miss = "SELECT lo_shipmode, sum(lo_tax) FROM lineorder WHERE lo_discount = 3 GROUP BY 1";
        ssb.kylin(Mode.ADD_ON, miss);
        page.click("Queries");
        page.await("96%", "SELECT lo_shipmode, sum(lo_tax) FROM retail.lineorder");
        page.type("SQL", Ssb.queries().get(3).sql());
        page.type("Schema", "retail");
        page.click("Explain");
        page.await("A cube answers it", "cube=ssb cuboid=[p_category, p_brand, s_region, d_year]");
        visit("Recommend changes", "Expected coverage", "queries");

        ssb.hive("INSERT INTO lineorder SELECT * FROM lineorder WHERE lo_ordermonth = 199706 LIMIT 1");
        ssb.run("purge", "ssb", "--from", "1994-01-01", "--to", "1995-01-01");
        page.click("Review and apply to ssb");
        visit("Review and save", "+      sum_lo_tax: sum(lo_tax)", "editor-recommended");
        page.click("Cancel");
        page.click("Discard edits");
        page.click("Discard");
        page.await("Source rows");
        page.shoot("models");
        page.click("ssb");
        page.awaitElement(".track .gap");
        page.clickOn("//button[contains(@class, 'stale')]");
        page.await("Stale: 1 new");
        page.shoot("cube");
        page.click("Delete");
        page.await("Delete this cuboid from 1997-01-01 to 1998-01-01?");
        page.click("Delete");
        Fixture.eventually(
                "only the stale segment has lost a cuboid",
                () -> Lists.transform(ssb.json("segments", "ssb"), segment -> segment.get("cuboids"))
                        .equals(List.of(7, 7, 7, 7, 6, 7)));
    }

    private static void design() {
        page.type("Model name", "ssb");
        page.choose("Add a table", "retail.lineorder");
        for (String join : List.of(
                "dates d_datekey lo_orderdate",
                "customer c_custkey lo_custkey",
                "supplier s_suppkey lo_suppkey",
                "part p_partkey lo_partkey")) {
            String[] parts = join.split(" ");
            page.choose("Add a table", "retail." + parts[0]);
            page.join("lineorder." + parts[2], parts[0] + "." + parts[1]);
        }
        page.choose("Partition column", "lo_ordermonth");
        List<List<String>> cuboids = Pattern.compile("(?m)^ +- \\[(.*)]")
                .matcher(Ssb.model())
                .results()
                .map(cuboid -> List.of(cuboid.group(1).split(", ")))
                .toList();
        cuboids.stream().flatMap(List::stream).distinct().forEach(dimension -> page.click("Dimension " + dimension));
        page.click("Measure lo_revenue");
        for (String measure :
                List.of("discounted sum(lo_extendedprice*lo_discount)", "profit sum(lo_revenue-lo_suplycost)")) {
            page.type("Name of a new measure", measure.split(" ")[0]);
            page.type("SQL of a new measure", measure.split(" ")[1]);
            page.click("Add measure");
        }
        page.await("Did you mean lo_supplycost?", "32,767 cuboids");
        page.shoot("editor-failing");
        page.type("profit", "sum(lo_revenue - lo_supplycost)");
        page.click("Add the cuboid of all dimensions");
        for (List<String> cuboid : cuboids) {
            page.click("Add a cuboid");
            cuboid.forEach(dimension -> page.choose("Add to cuboid", dimension));
        }
        page.awaitElement("aside[aria-busy=false]");
        page.await("7\ncuboids", "MB\nestimated size");
        page.shoot("editor");
    }

    @Test
    void failuresConflictsAndMarkupAreShownAsTheyAre() {
        Fixture shop = new Fixture("troubled").shop();
        String markup = "<img id=injected src=x>";
        String source =
                Fixture.shopModel().replace("units: sum(qty)", "units: {expression: sum(qty), note: " + markup + "}");
        shop.apply(source);
        shop.hive("INSERT INTO store SELECT * FROM store WHERE store_id = 1");
        page.open(console.url + "#/troubled/cube/shop");
        page.await(markup);
        assertThat(page.has("#injected")).isFalse();
        page.click("Build");
        page.click("Build");
        page.await("has a duplicate key");
        page.shoot("jobs-failing");
        shop.replace("store", "SELECT DISTINCT * FROM store");
        page.click("Resume");
        page.awaitElement(".job header .badge.finished");

        page.open(console.url + "#/troubled/edit/shop");
        page.click("Add a group");
        List.of("dt", "channel", "region").forEach(dimension -> page.choose("Add to Includes", dimension));
        page.choose("Add to Mandatory", "dt");
        page.type("Grace period", "soon");
        page.await("'soon' is not a length of time");
        page.shoot("editor-groups");
        visit("YAML", "Line ", "editor-yaml");
        page.click("Design");
        page.type("Grace period", "5m");
        page.await("5\ncuboids");
        shop.apply(source + "# theirs\n");
        page.click("Review and save");
        page.await("Save model shop?");
        page.click("Save");
        page.await("Someone else has saved this model", "-# theirs");
        page.shoot("editor-conflict");
        assertThat(shop.run("export", "shop")).endsWith("# theirs\n");
        page.click("Replace theirs");
        page.await("A cube of model shop");
        assertThat(shop.run("export", "shop")).contains("grace_period: 5m", "mandatory: [dt]", "# With neither");

        page.click("Take offline");
        page.click("Take offline");
        page.await("Bring online");
        shop.hive("DROP TABLE store");
        page.open(console.url + "#/troubled/models");
        page.click("shop");
        page.await("is broken");
        page.shoot("cube-failing");
        visit("Models", "broken", "models-failing");
        page.click("Drop");
        page.click("Cancel");
        assertThat(shop.json("models")).hasSize(1);
        page.click("Drop");
        page.click("Drop");
        page.await("No models yet");
    }

    @Test
    void aUserLogsInAndSeesWhatTheirRoleAllows() {
        page.open(console.url + "#/default/members");
        page.click("New user");
        page.type("Name", "viewer");
        page.click("Add");
        page.await("The link for viewer");
        String token = Pattern.compile("#token=(\\w+)")
                .matcher(page.text())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        page.click("Done");
        page.choose("Role of viewer", "Query: look and explain");
        Fixture.eventually(
                "the role is given",
                () -> console.call(token, "GET", "me", null)
                        .body()
                        .path("roles")
                        .has("default"));
        page.shoot("members");
        visit("Log out", "Log in", "login");
        page.type("Token", "guess");
        visit("Log in", "That token is not valid", "login-failing");
        page.type("Token", token);
        page.click("Log in");
        page.await("viewer", "Models");
        assertThat(page.text()).doesNotContain("New model", "Sources", "Members", "New project");
        page.click("Queries");
        page.type("SQL", "SELECT FROM");
        visit("Explain", "mismatched input", "queries-failing");
    }
}
