package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(named = "services", matches = "true", disabledReason = "bin/soak runs it")
class DemoTest {
    @Test
    void setsUpAnEmptyHome() throws IOException {
        Product product = Servers.emptyHome(Servers.HOME.resolveSibling("demo home"));
        String output = product.run("demo", "--scale", "tiny").output();
        assertThat(output.lines().filter(line -> line.matches("q\\d\\.\\d +\\d+ +\\d+ +\\d+ +[\\d.]+x")))
                .hasSize(13);
        assertThat(output)
                .contains("same rows as Hive for all 13 queries")
                .contains("jdbc:trino://127.0.0.1:8080/kylin/ssb");
        assertThat(product.run("cuboids", "ssb").output().lines()).hasSize(8);
    }
}
