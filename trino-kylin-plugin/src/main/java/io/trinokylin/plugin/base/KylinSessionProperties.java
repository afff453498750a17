package io.trinokylin.plugin.base;

import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import io.trinokylin.offer.Protocol;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The session properties that this plugin adds to the source's. */
public final class KylinSessionProperties implements SessionPropertiesProvider {
    private static final String CUBE_USAGE = "cube_usage";
    private static final String APPROXIMATE_COUNT_DISTINCT = "approximate_count_distinct";
    private static final String APPROXIMATE_TOP_N = "approximate_top_n";

    public static final Set<String> FOR_ANY_USER = Set.of(CUBE_USAGE, APPROXIMATE_COUNT_DISTINCT, APPROXIMATE_TOP_N);

    /** Whether queries use cubes. */
    public enum CubeUsage {
        AUTO,
        OFF,
        REQUIRED
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(
                PropertyMetadata.enumProperty(
                        CUBE_USAGE,
                        "auto answers from a cube where one gives Hive's rows; off never does; required fails a query that would read a fact table raw",
                        CubeUsage.class,
                        CubeUsage.AUTO,
                        false),
                PropertyMetadata.booleanProperty(
                        APPROXIMATE_COUNT_DISTINCT,
                        "Let a sketch answer count(DISTINCT) where the cube has no exact measure",
                        false,
                        false),
                PropertyMetadata.booleanProperty(
                        APPROXIMATE_TOP_N,
                        "Let top_n measures answer even where they cannot prove their result",
                        false,
                        false),
                PropertyMetadata.stringProperty(
                        Protocol.OFFER_PROPERTY, "Set by the planner add-on, to say what its calls mean", null, true),
                PropertyMetadata.integerProperty(
                        Protocol.VERSION_PROPERTY,
                        "Tells the planner add-on which version of their protocol the plugin has",
                        Protocol.VERSION,
                        true));
    }

    public static CubeUsage cubeUsage(ConnectorSession session) {
        return session.getProperty(CUBE_USAGE, CubeUsage.class);
    }

    /** Returns the text of the add-on's offer, if it has made the call that has this session. */
    public static Optional<String> offer(ConnectorSession session) {
        return Optional.ofNullable(session.getProperty(Protocol.OFFER_PROPERTY, String.class));
    }

    public static boolean approximateCountDistinct(ConnectorSession session) {
        return session.getProperty(APPROXIMATE_COUNT_DISTINCT, Boolean.class);
    }

    public static boolean approximateTopN(ConnectorSession session) {
        return session.getProperty(APPROXIMATE_TOP_N, Boolean.class);
    }
}
