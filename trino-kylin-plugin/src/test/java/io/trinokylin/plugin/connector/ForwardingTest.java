package io.trinokylin.plugin.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trinokylin.plugin.source.ForwardingSplitSource;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A method that a new release of Trino adds to its SPI must not silently get its default. */
class ForwardingTest {
    private static Stream<Method> notOverridden(Class<?> api, Class<?> wrapper, Predicate<Class<?>> counts) {
        return Arrays.stream(api.getMethods())
                .filter(method ->
                        !Modifier.isStatic(method.getModifiers()) && !method.isAnnotationPresent(Deprecated.class))
                .filter(method -> Arrays.stream(wrapper.getMethods())
                        .noneMatch(own -> own.getName().equals(method.getName())
                                && Arrays.equals(own.getParameterTypes(), method.getParameterTypes())
                                && counts.test(own.getDeclaringClass())));
    }

    @Test
    void everyMethodIsForwarded() {
        Map.of(
                        Connector.class,
                        KylinConnector.class,
                        ConnectorMetadata.class,
                        KylinMetadata.class,
                        ConnectorAccessControl.class,
                        KylinAccessControl.class,
                        ConnectorSplitManager.class,
                        KylinSplitManager.class,
                        ConnectorSplitSource.class,
                        ForwardingSplitSource.class,
                        ConnectorPageSourceProvider.class,
                        KylinPageSourceProvider.class,
                        ConnectorPageSinkProvider.class,
                        KylinPageSinkProvider.class)
                .forEach((api, wrapper) -> assertThat(notOverridden(api, wrapper, owner -> !owner.isInterface()))
                        .as(wrapper.getName())
                        .isEmpty());
    }

    /** Only the source's own handles are written to, so only such calls may reach it unexamined. */
    @Test
    void noCallAboutAScanHandsOurHandlesToTheSource() {
        assertThat(notOverridden(ConnectorMetadata.class, KylinMetadata.class, KylinMetadata.class::equals)
                        .filter(method -> List.of(method.getParameterTypes()).contains(ConnectorTableHandle.class))
                        .map(Method::getName))
                .allMatch(
                        name -> name.matches(
                                "(add|set|drop|rename|truncate|begin|finish|execute).*|.*(Branch|Update|Delete|ForTableExecute)|getUpdateLayout|getRowChangeParadigm"));
    }
}
