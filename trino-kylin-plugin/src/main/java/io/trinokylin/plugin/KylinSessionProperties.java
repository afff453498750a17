package io.trinokylin.plugin;

import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The session properties that this plugin adds to Hive's. */
public final class KylinSessionProperties implements SessionPropertiesProvider {
    private static final String CUBE_USAGE = "cube_usage";
    private static final String CUBE_OFFER = "cube_offer";

    /** Whether queries use cubes. */
    public enum CubeUsage {
        AUTO,
        OFF,
        REQUIRED
    }

    /** Who is making a pushdown call. */
    public enum Caller {
        /** Trino's own planner, with no add-on. What is accepted cannot be taken back. */
        TRINO,
        /** The add-on, which throws the result away unless the aggregation is accepted too. */
        ADD_ON,
        /** Trino's own planner, after the add-on has offered all that is worth offering. */
        TRINO_AFTER_ADD_ON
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
                PropertyMetadata.booleanProperty(CUBE_OFFER, "Set by the planner add-on", null, true));
    }

    public static CubeUsage cubeUsage(ConnectorSession session) {
        return session.getProperty(CUBE_USAGE, CubeUsage.class);
    }

    public static Caller caller(ConnectorSession session) {
        Boolean offer = session.getProperty(CUBE_OFFER, Boolean.class);
        if (offer == null) {
            return Caller.TRINO;
        }
        return offer ? Caller.ADD_ON : Caller.TRINO_AFTER_ADD_ON;
    }
}
