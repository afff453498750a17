package io.trinokylin.plugin.build;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.trino.spi.BlocksHashFactory;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.GroupTable;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Counts and checksums the source rows that a writer sees, by the file that they came from. */
final class FileContents {
    private final Output.Tally tally;
    private final List<DictionaryEncoder> names;
    private final GroupTable files;
    private final Map<Integer, Content> contents = new HashMap<>();

    FileContents(Output.Tally tally, BlocksHashFactory hashes) {
        this.tally = tally;
        this.names = tally.fileColumns().stream()
                .map(_ -> DictionaryEncoder.exact(VARCHAR, hashes))
                .toList();
        this.files = new GroupTable(names);
    }

    void add(int count, Function<String, Vector> vectors) {
        RowHashes hashes = new RowHashes(count);
        tally.checksummed().forEach(column -> hashes.add(vectors.apply(column)));
        int[][] codes = new int[names.size()][];
        Arrays.setAll(
                codes,
                column -> names.get(column)
                        .encode(vectors.apply(tally.fileColumns().get(column)).block()));
        int[] owners = files.add(codes, count);
        int start = 0;
        for (int row = 1; row <= count; row++) {
            if (row == count || owners[row] != owners[start]) {
                int from = start;
                int to = row;
                contents.merge(
                        owners[from],
                        new Content(
                                to - from,
                                Optional.of(hashes.sum(from, to)),
                                Maps.toMap(
                                        tally.withExtent(),
                                        column -> TimeValues.extent(vectors.apply(column), from, to))),
                        Content::plus);
                start = row;
            }
        }
    }

    Map<String, Content> byKey() {
        return contents.entrySet().stream().collect(toImmutableMap(file -> key(file.getKey()), Map.Entry::getValue));
    }

    private String key(int file) {
        return IntStream.range(0, names.size())
                .mapToObj(column -> VARCHAR.getSlice(
                                names.get(column).values(), files.codes(column, new int[] {file})[0])
                        .toStringUtf8())
                .collect(joining(Task.FILE_KEY_SEPARATOR));
    }
}
