package io.trinokylin.builder.cli;

import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.TextFiles;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.store.report.Report;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Results go to standard output, and everything else to standard error. */
record Console(PrintWriter out, PrintWriter err) {
    private static final int BAR_STEPS = 1000;

    void line(String text) {
        out.println(text);
    }

    /** Writes a file, and says where any text that it replaces has gone. */
    void write(Path file, String text) {
        TextFiles.write(file, text).ifPresent(backup -> note("What %s held is now in %s".formatted(file, backup)));
    }

    void note(String text) {
        err.println(text);
    }

    <T> void print(Report<T> listing, List<T> items, boolean json) {
        print(new Result(listing.names(), listing.rows(items)), json, "");
    }

    /** Prints one JSON array of objects, or a table with the given text for NULL. */
    void print(Result result, boolean json, String forNull) {
        if (json) {
            out.println(jsonCodec(Object.class)
                    .toJson(result.rows().stream()
                            .map(row -> {
                                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                                IntStream.range(0, row.size())
                                        .forEach(column -> object.put(
                                                object.containsKey(
                                                                result.columns().get(column))
                                                        ? result.columns().get(column) + "_" + column
                                                        : result.columns().get(column),
                                                row.get(column)));
                                return object;
                            })
                            .toList()));
            return;
        }
        List<List<String>> cells = Stream.concat(
                        Stream.of(result.columns()),
                        result.rows().stream()
                                .map(row -> row.stream()
                                        .map(value -> text(value, forNull))
                                        .toList()))
                .toList();
        int[] widths = IntStream.range(0, result.columns().size())
                .map(column -> cells.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        boolean[] numeric = new boolean[widths.length];
        result.rows()
                .forEach(row -> IntStream.range(0, widths.length)
                        .forEach(column -> numeric[column] |= row.get(column) instanceof Number));
        for (List<String> row : cells) {
            out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> numeric[column]
                            ? Strings.padStart(row.get(column), widths[column], ' ')
                            : Strings.padEnd(row.get(column), widths[column], ' '))
                    .collect(joining("  "))
                    .stripTrailing());
        }
    }

    private static String text(@Nullable Object value, String forNull) {
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : Objects.toString(value, forNull);
    }

    /** Returns a bar on a terminal, and otherwise a line for each step. */
    Progress progress(String title) {
        if (Optional.ofNullable(System.console())
                .filter(java.io.Console::isTerminal)
                .isEmpty()) {
            return new Progress() {
                @Override
                public void step(String name) {
                    note(name);
                }
            };
        }
        return new Progress() {
            private @Nullable ProgressBar bar;

            @Override
            public synchronized void step(String name) {
                if (bar == null) {
                    bar = new ProgressBarBuilder()
                            .setTaskName(title)
                            .setInitialMax(BAR_STEPS)
                            .setUnit("%", BAR_STEPS / 100)
                            .setStyle(ProgressBarStyle.ASCII)
                            .setUpdateIntervalMillis(200)
                            .hideEta()
                            .continuousUpdate()
                            .build();
                }
                bar.setExtraMessage(name);
            }

            @Override
            public synchronized void advance(double fraction) {
                Optional.ofNullable(bar).ifPresent(shown -> shown.stepTo(Math.round(fraction * BAR_STEPS)));
            }

            @Override
            public synchronized void close() {
                Optional.ofNullable(bar).ifPresent(ProgressBar::close);
            }
        };
    }
}
