package io.trinokylin.builder.yaml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.store.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlValueTest {
    private static void parse(String text) {
        YamlValue.parse(text, new Problems("m.yaml"));
    }

    @Test
    void refusesAliasBombsCyclesAndDeepNesting() {
        String bomb = "a0: &a0 [x, x, x, x, x]\n"
                + IntStream.range(1, 10)
                        .mapToObj(level ->
                                "a%d: &a%d %s\n".formatted(level, level, Collections.nCopies(5, "*a" + (level - 1))))
                        .collect(joining());
        assertThatThrownBy(() -> parse(bomb)).hasMessageContaining("aliases expand");
        assertThatThrownBy(() -> parse("a: &a [*a]")).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> parse("[".repeat(100_000))).isInstanceOf(BadInputException.class);
    }

    @Test
    void namesTheLineOfASyntaxError() {
        assertThatThrownBy(() -> parse("a: 1\nb:\n\t- 2")).hasMessageStartingWith("m.yaml:3: Not valid YAML");
    }

    @Test
    void aRepeatedKeyIsAProblem() {
        Problems problems = new Problems("m.yaml");
        YamlValue.parse("a: 1\nA: 2", problems).entries();
        assertThatThrownBy(problems::check).hasMessage("m.yaml:2: 'a' is already on line 1. Keep one of them");
    }

    @Test
    void refusesHugeFilesAndOtherEncodings(@TempDir Path directory) throws IOException {
        Path huge = Files.write(directory.resolve("huge"), new byte[YamlValue.MAX_BYTES + 1]);
        assertThatThrownBy(() -> YamlValue.read(huge)).hasMessageContaining("larger than 1 MiB");
        Path latin = Files.writeString(directory.resolve("latin"), "model: größe", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> YamlValue.read(latin)).hasMessageContaining("Save it as UTF-8");
    }
}
