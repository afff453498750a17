package io.trinokylin.store.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns in which one kind of thing is listed. */
public record Report<T>(List<Field<T>> fields) {
    /** A column. Its values are String, Long, Double or Boolean, as its kind says, or null. */
    public record Field<T>(String name, Class<?> kind, Function<T, @Nullable Object> value) {}

    public static <T> Report<T> of() {
        return new Report<>(List.of());
    }

    public Report<T> text(String name, Function<T, String> value) {
        return with(new Field<>(name, String.class, value::apply));
    }

    public Report<T> optional(String name, Function<T, Optional<?>> value) {
        return with(new Field<>(
                name,
                String.class,
                item -> value.apply(item).map(Object::toString).orElse(null)));
    }

    public Report<T> number(String name, ToLongFunction<T> value) {
        return with(new Field<>(name, Long.class, value::applyAsLong));
    }

    public Report<T> optionalNumber(String name, Function<T, Optional<Long>> value) {
        return with(new Field<>(name, Long.class, item -> value.apply(item).orElse(null)));
    }

    /** Adds a column of numbers from 0 to 1, rounded to four places. */
    public Report<T> fraction(String name, ToDoubleFunction<T> value) {
        return optionalFraction(name, item -> Optional.of(value.applyAsDouble(item)));
    }

    public Report<T> optionalFraction(String name, Function<T, Optional<Double>> value) {
        return with(new Field<>(
                name,
                Double.class,
                item -> value.apply(item)
                        .map(share -> (double) Math.round(share * 1e4) / 1e4)
                        .orElse(null)));
    }

    public Report<T> flag(String name, Predicate<T> value) {
        return with(new Field<>(name, Boolean.class, value::test));
    }

    private Report<T> with(Field<T> field) {
        return new Report<>(Stream.concat(fields.stream(), Stream.of(field)).toList());
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public List<List<@Nullable Object>> rows(List<T> items) {
        return items.stream()
                .map(item -> fields.stream()
                        .<@Nullable Object>map(field -> field.value().apply(item))
                        .toList())
                .toList();
    }

    public List<Map<String, @Nullable Object>> fieldsOfAll(List<T> items) {
        return items.stream().map(this::fieldsOf).toList();
    }

    /** Returns one item's values by their columns' names. */
    public Map<String, @Nullable Object> fieldsOf(T item) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        fields.forEach(field -> values.put(field.name(), field.value().apply(item)));
        return values;
    }
}
