package io.trinokylin.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** Makes identifiers that are safe in a path, a column name and a URL. */
public final class Ids {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Ids() {}

    /** Returns 128 bits that nobody can guess. */
    public static String random() {
        byte[] bytes = new byte[16];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Returns 128 bits that depend on the parts and on their order. */
    public static String digest(Iterable<String> parts) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (String part : parts) {
            hasher.putInt(part.length()).putString(part, UTF_8);
        }
        return hasher.hash().toString().substring(0, 32);
    }

    /** Returns a name for a stored column: a hint for people who open the file, then a digest of its meaning. */
    public static String columnName(String hint, List<String> meaning) {
        String safe = CharMatcher.inRange('a', 'z')
                .or(CharMatcher.inRange('0', '9'))
                .negate()
                .replaceFrom(hint, '_');
        return Ascii.truncate(safe, 24, "") + "_" + digest(meaning).substring(0, 12);
    }
}
