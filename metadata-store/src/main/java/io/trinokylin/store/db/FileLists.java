package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.listJsonCodec;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.airlift.json.JsonCodec;
import io.trinokylin.store.Ids;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jdbi.v3.core.Handle;

/**
 * Keeps segments' source files in pieces that are named by their content. When a file is appended to a segment, only
 * the last piece is written, and fetched by the readers.
 */
final class FileLists {
    private static final JsonCodec<List<SourceFile>> CODEC = listJsonCodec(SourceFile.class);

    /** About so many files make a piece. */
    private static final int PIECE_FILES = 128;

    private final Cache<String, List<SourceFile>> fetched = CacheBuilder.newBuilder()
            .maximumWeight(2_000_000)
            .weigher((String _, List<SourceFile> files) -> files.size())
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    /** The files themselves decide where a piece ends, so removing one changes no other piece. */
    static List<List<SourceFile>> cut(List<SourceFile> files) {
        List<List<SourceFile>> pieces = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= files.size(); end++) {
            if (end == files.size() || files.get(end - 1).version().hashCode() % PIECE_FILES == 0) {
                pieces.add(files.subList(start, end));
                start = end;
            }
        }
        return pieces;
    }

    /**
     * Stores the pieces of a segment that are not among some, and returns the ids of all. No other segment has them.
     */
    static List<String> write(Handle handle, String cubeId, Segment segment, Set<String> stored) {
        List<String> ids = new ArrayList<>();
        for (List<SourceFile> piece : cut(segment.files())) {
            String json = CODEC.toJson(piece);
            ids.add(Ids.digest(List.of(cubeId, segment.name(), json)));
            if (!stored.contains(ids.getLast())) {
                handle.execute("INSERT INTO file_lists VALUES (?, ?)", ids.getLast(), compress(json));
            }
        }
        return ids;
    }

    static void delete(Handle handle, Collection<String> ids) {
        ids.forEach(id -> handle.execute("DELETE FROM file_lists WHERE id = ?", id));
    }

    /** Returns nothing if a piece has been deleted meanwhile. */
    Optional<List<SourceFile>> read(Handle handle, List<String> ids) {
        Map<String, List<SourceFile>> pieces = new HashMap<>(fetched.getAllPresent(ids));
        for (List<String> batch : Lists.partition(
                ids.stream().filter(id -> !pieces.containsKey(id)).toList(), Segments.IDS_PER_QUERY)) {
            handle.createQuery("SELECT id, content FROM file_lists WHERE id IN (<ids>)")
                    .bindList("ids", batch)
                    .map((row, _) -> Map.entry(row.getString(1), decompress(row.getString(2))))
                    .forEach(piece -> pieces.put(piece.getKey(), piece.getValue()));
        }
        fetched.putAll(pieces);
        return pieces.keySet().containsAll(ids)
                ? Optional.of(ids.stream()
                        .flatMap(id -> requireNonNull(pieces.get(id)).stream())
                        .toList())
                : Optional.empty();
    }

    private static String compress(String json) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(bytes)) {
            output.write(json.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static List<SourceFile> decompress(String text) {
        try (InputStream input =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return CODEC.fromJson(input.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
