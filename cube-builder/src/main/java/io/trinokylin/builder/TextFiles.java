package io.trinokylin.builder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.CharStreams;
import io.trinokylin.store.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads and writes the text files that people edit. */
public final class TextFiles {
    private TextFiles() {}

    /** Reads a file. Its byte-order mark, if it has one, says which Unicode encoding it is in. */
    public static String read(Path file, int maxMebibytes) {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes((maxMebibytes << 20) + 1);
            if (bytes.length > maxMebibytes << 20) {
                throw new BadInputException(
                        "%s is larger than %d MiB, the limit for such a file".formatted(file, maxMebibytes));
            }
            return CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(bytes)));
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + " is not Unicode text. Save it as UTF-8");
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + " does not exist");
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + file + ": " + e);
        }
    }

    /** Writes a file. If it held other text, that is kept under a numbered name beside it, which is returned. */
    public static Optional<Path> write(Path file, String text) {
        try {
            Files.createDirectories(requireNonNullElse(file.toAbsolutePath().getParent(), file));
            Optional<Path> backup = Optional.empty();
            if (Files.isRegularFile(file)
                    && Files.size(file) > 0
                    && !Arrays.equals(Files.readAllBytes(file), text.getBytes(UTF_8))) {
                backup = IntStream.iterate(1, number -> number + 1)
                        .mapToObj(number -> Path.of(file + "." + number + ".bak"))
                        .filter(Files::notExists)
                        .findFirst();
                Files.copy(file, backup.orElseThrow());
            }
            Files.writeString(file, text);
            return backup;
        } catch (IOException e) {
            throw new BadInputException("Cannot write " + file + ": " + e);
        }
    }
}
