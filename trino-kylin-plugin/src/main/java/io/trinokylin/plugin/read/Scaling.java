package io.trinokylin.plugin.read;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What turns a sum into that of a multiple of its argument. With no operands it only converts the sum's type.
 *
 * @param <T> an expression, or its position among a {@link Reading}'s values
 */
public record Scaling<T>(List<T> factors, List<T> divisors) {
    public static <T> Scaling<T> none() {
        return new Scaling<>(List.of(), List.of());
    }

    public Scaling<T> times(T factor) {
        return new Scaling<>(Stream.concat(factors.stream(), Stream.of(factor)).toList(), divisors);
    }

    public Scaling<T> over(T divisor) {
        return new Scaling<>(
                factors, Stream.concat(divisors.stream(), Stream.of(divisor)).toList());
    }

    public Stream<T> operands() {
        return Stream.concat(factors.stream(), divisors.stream());
    }

    public <R> Scaling<R> map(Function<T, R> mapping) {
        return new Scaling<>(
                factors.stream().map(mapping).toList(),
                divisors.stream().map(mapping).toList());
    }
}
