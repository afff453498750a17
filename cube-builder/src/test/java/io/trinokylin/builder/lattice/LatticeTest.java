package io.trinokylin.builder.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.store.model.Cuboid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatticeTest {
    private static List<String> letters(String text) {
        return text.chars().mapToObj(Character::toString).toList();
    }

    /** Reads a group such as {@code ABCD M:A H:BC J:DE}. */
    private static AggregationGroup group(String text, int cap) {
        List<String> parts = List.of(text.split(" "));
        Function<String, List<List<String>>> rules = prefix -> parts.stream()
                .filter(part -> part.startsWith(prefix))
                .map(part -> letters(part.substring(2)))
                .toList();
        return new AggregationGroup(
                letters(parts.getFirst()),
                rules.apply("M:").stream().flatMap(List::stream).toList(),
                rules.apply("H:"),
                rules.apply("J:"),
                cap);
    }

    private static List<Cuboid> cuboids(
            String dimensions, String groups, int cap, boolean mandatoryOnly, boolean base) {
        return new Lattice(
                        letters(dimensions),
                        Arrays.stream(groups.split("; "))
                                .map(text -> group(text, cap))
                                .toList(),
                        List.of(),
                        base,
                        mandatoryOnly)
                .cuboids(4096);
    }

    private static List<Integer> bitmasks(String dimensions, String groups) {
        return cuboids(dimensions, groups, 0, false, true).stream()
                .map(cuboid -> cuboid.dimensions().stream()
                        .mapToInt(name -> 1 << (dimensions.length() - 1 - dimensions.indexOf(name)))
                        .sum())
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ABCD    | ABCD                      | true  | 15
            ABCD    | AB; CD                    | true  | 7
            ABCD    | ABCD M:A                  | true  | 8
            ABCD    | ABCD H:ABC                | true  | 7
            ABCD    | ABCD J:ABC                | true  | 3
            ABCDE   | ABCDE M:AB                | false | 7
            ABCDEFG | AB M:A; CD M:C; EF M:E; G | true  | 8
            """)
    void countsAsKylinDoes(String dimensions, String groups, boolean mandatoryOnly, int expected) {
        assertThat(cuboids(dimensions, groups, 0, mandatoryOnly, true)).hasSize(expected);
    }

    @Test
    void choosesAsKylinDoes() {
        assertThat(cuboids("ABC", "ABC J:ABC; AB", 0, true, true))
                .map(cuboid -> String.join("", cuboid.dimensions()))
                .containsExactlyInAnyOrder("A", "B", "AB", "ABC");
        assertThat(bitmasks("ABCDEFGHI", "ABCDEFGHI M:A H:DEF J:GHI"))
                .containsExactly(
                        263, 288, 295, 304, 311, 312, 319, 320, 327, 352, 359, 368, 375, 376, 383, 384, 391, 416, 423,
                        432, 439, 440, 447, 448, 455, 480, 487, 496, 503, 504, 511);
        assertThat(bitmasks("ABCDEFGH", "ABCDEFGH M:A J:BCDE; ABCDE M:A H:CDE"))
                .containsExactly(
                        129, 130, 131, 132, 133, 134, 135, 160, 176, 184, 192, 224, 240, 248, 249, 250, 251, 252, 253,
                        254, 255);
    }

    @ParameterizedTest
    @CsvSource({"1, 6, 5, 11", "2, 15, 11, 24", "3, 19, 15, 31"})
    void aCapCountsUnits(int cap, int inFirst, int inSecond, int total) {
        String all = "ABCDEFGHIJKLMNOPQRSTU";
        String first = "ABCDEFGH H:BCDE J:FGH";
        String second = all + " M:A J:BCDE J:FGH J:IJKLM J:NOPQRSTU";
        assertThat(cuboids(all, first, cap, true, false)).hasSize(inFirst);
        assertThat(cuboids(all, second, cap, true, false)).hasSize(inSecond);
        assertThat(cuboids(all, first + "; " + second, cap, true, true)).hasSize(total);
    }

    @Test
    void anExplicitCuboidKeepsItsOrder() {
        assertThat(new Lattice(letters("AB"), List.of(group("AB", 0)), List.of(Cuboid.of(letters("BA"))), true, true)
                        .cuboids(3))
                .map(Cuboid::dimensions)
                .containsExactly(letters("BA"), letters("A"), letters("B"));
    }

    @Test
    void theLimitAppliesToAllGroupsTogether() {
        assertThatThrownBy(() -> cuboids("ABCDEFGHIJKLMNOPQRSTUVWX", "ABCDEFGHIJKL; MNOPQRSTUVWX", 0, true, false))
                .hasMessageContaining("8,190 cuboids");
    }

    @Property(seed = "1", tries = 200)
    void countingAgreesWithListing(@ForAll Random random) {
        List<String> rules = new ArrayList<>(List.of("ABCDEFGHIJ"));
        for (int start = 0; start < 8; start += 3) {
            rules.add("MHJX".charAt(random.nextInt(4)) + ":"
                    + "ABCDEFGHIJ".substring(start, start + 2 + random.nextInt(2)));
        }
        AggregationGroup group = group(String.join(" ", rules), random.nextInt(5));
        assertThat(group.enumerate())
                .doesNotHaveDuplicates()
                .hasSize(group.combinations().intValueExact());
    }
}
