package io.trinokylin.testing.benchmark;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Draws other constants for the benchmark's queries, so that nothing can profit from having seen a query before. */
public final class SsbConstants {
    private static final List<String> REGIONS = List.of("AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST");
    private static final List<List<String>> NATIONS = List.of(
            List.of("ALGERIA", "ETHIOPIA", "KENYA", "MOROCCO", "MOZAMBIQUE"),
            List.of("ARGENTINA", "BRAZIL", "CANADA", "PERU", "UNITED STATES"),
            List.of("CHINA", "INDIA", "INDONESIA", "JAPAN", "VIETNAM"),
            List.of("FRANCE", "GERMANY", "ROMANIA", "RUSSIA", "UNITED KINGDOM"),
            List.of("EGYPT", "IRAN", "IRAQ", "JORDAN", "SAUDI ARABIA"));
    private static final Pattern CONSTANT = Pattern.compile(
            "'(AMERICA|ASIA|EUROPE)'|'UNITED STATES'|'UNITED KI(\\d)'|'MFGR#(\\d)(\\d?)(\\d*)'|(d_year = |Dec|d_yearmonthnum = )(\\d{4})|(lo_discount BETWEEN )(\\d) AND (\\d)");

    private SsbConstants() {}

    /**
     * Returns the query with constants that select about as many rows. The same draws give the same constants in any
     * spelling of it.
     */
    public static String redraw(String sql, Random random) {
        int region = random.nextInt(5);
        String nation = NATIONS.get(region).get(random.nextInt(5));
        int shift = random.nextInt(20);
        return CONSTANT.matcher(sql).replaceAll(match -> {
            if (match.group(1) != null) {
                return "'" + REGIONS.get(region) + "'";
            }
            if (match.group(2) != null) {
                return "'" + Strings.padEnd(nation, 9, ' ').substring(0, 9) + (number(match, 2) + shift) % 10 + "'";
            }
            if (match.group(3) != null) {
                return "'MFGR#" + ((number(match, 3) + shift) % 5 + 1)
                        + (match.group(4).isEmpty() ? "" : (number(match, 4) + region) % 5 + 1) + match.group(5) + "'";
            }
            if (match.group(6) != null) {
                return match.group(6) + (1992 + (number(match, 7) + shift) % 6);
            }
            return match.group(8) != null
                    ? match.group(8) + (number(match, 9) + shift % 4) + " AND " + (number(match, 10) + shift % 4)
                    : "'" + nation + "'";
        });
    }

    private static int number(MatchResult match, int group) {
        return Integer.parseInt(match.group(group));
    }
}
