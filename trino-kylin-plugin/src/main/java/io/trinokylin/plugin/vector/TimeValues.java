package io.trinokylin.plugin.vector;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import io.airlift.slice.Slice;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.store.segment.Extent;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Optional;

/** Orders and converts the Java values of times, and of what is computed from them, without Trino's operators. */
public final class TimeValues {
    private TimeValues() {}

    public static boolean isTime(Type type) {
        return type.equals(DATE) || type instanceof TimestampType || type instanceof TimestampWithTimeZoneType;
    }

    /** Returns SQL's order of a type's values, if it is one of those that this class knows. NaN is not in it. */
    public static Optional<Comparator<Object>> order(Type type) {
        if (type instanceof TimestampWithTimeZoneType zoned) {
            return Optional.of(
                    zoned.isShort()
                            ? comparingLong(value -> position(type, value))
                            : comparing(LongTimestampWithTimeZone.class::cast));
        }
        if (type.equals(DOUBLE)) {
            return Optional.of(comparingDouble(value -> (double) value + 0.0));
        }
        if (isTime(type)
                || Types.isInteger(type)
                || type.equals(BOOLEAN)
                || type instanceof DecimalType
                || type instanceof VarcharType
                || type instanceof TimeType) {
            return Optional.of(TimeValues::compare);
        }
        return Optional.empty();
    }

    private static int compare(Object left, Object right) {
        return switch (left) {
            case Long number -> number.compareTo((Long) right);
            case Slice text -> text.compareTo((Slice) right);
            case Boolean flag -> flag.compareTo((Boolean) right);
            case Int128 decimal -> decimal.compareTo((Int128) right);
            default -> ((LongTimestamp) left).compareTo((LongTimestamp) right);
        };
    }

    /** Returns a value as an {@link Extent} counts it. */
    public static long position(Type type, Object value) {
        return switch (value) {
            case LongTimestamp precise -> precise.getEpochMicros();
            case LongTimestampWithTimeZone precise -> precise.getEpochMillis();
            default ->
                type instanceof TimestampWithTimeZoneType
                        ? DateTimeEncoding.unpackMillisUtc((long) value)
                        : (long) value;
        };
    }

    /** Returns the earliest value at a position. */
    public static Object atPosition(Type type, long position) {
        if (type instanceof TimestampWithTimeZoneType zoned) {
            return zoned.isShort()
                    ? (Object) DateTimeEncoding.packDateTimeWithZone(position, TimeZoneKey.UTC_KEY)
                    : LongTimestampWithTimeZone.fromEpochMillisAndFraction(position, 0, TimeZoneKey.UTC_KEY);
        }
        return type instanceof TimestampType timestamp && !timestamp.isShort()
                ? new LongTimestamp(position, 0)
                : (Object) position;
    }

    /**
     * Returns a date or a timestamp in milliseconds since 1970: of UTC if it has a zone, and otherwise of its own
     * clock.
     */
    public static long millis(Type type, Object value) {
        long position = position(type, value);
        return type.equals(DATE)
                ? position * Duration.ofDays(1).toMillis()
                : type instanceof TimestampType ? Math.floorDiv(position, 1000) : position;
    }

    /** Returns the zone of a timestamp that has one. */
    public static ZoneId zone(Object value) {
        return (value instanceof LongTimestampWithTimeZone precise
                        ? TimeZoneKey.getTimeZoneKey(precise.getTimeZoneKey())
                        : DateTimeEncoding.unpackZoneKey((long) value))
                .getZoneId();
    }

    /** Returns the extent of a column's rows from one up to another. */
    public static Extent extent(Vector column, int from, int to) {
        Type type = column.type();
        long[] bits = Comparisons.sortsAsLong(type) ? column.bits() : null;
        boolean[] nulls = column.nulls();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        if (bits != null && nulls == null) {
            for (int row = from; row < to; row++) {
                min = Math.min(min, bits[row]);
                max = Math.max(max, bits[row]);
            }
            return new Extent(min, max, false);
        }
        boolean anyNull = false;
        for (int row = from; row < to; row++) {
            if (nulls != null && nulls[row]) {
                anyNull = true;
            } else {
                long position = bits != null ? bits[row] : position(type, readNativeValue(type, column.block(), row));
                min = Math.min(min, position);
                max = Math.max(max, position);
            }
        }
        return new Extent(min, max, anyNull);
    }

    /** Returns a domain that holds every value of an extent. */
    public static Domain domain(Type type, Extent extent) {
        if (extent.min() > extent.max()) {
            return Domain.create(ValueSet.none(type), extent.nulls());
        }
        boolean exact = type.getJavaType() == long.class;
        return Domain.create(
                ValueSet.ofRanges(Range.range(
                        type,
                        atPosition(type, extent.min()),
                        true,
                        atPosition(type, extent.max() + (exact ? 0 : 1)),
                        exact)),
                extent.nulls());
    }
}
