package io.trinokylin.plugin;

import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import io.trinokylin.plugin.query.Wanted;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The session properties that this plugin adds to Hive's. */
public final class KylinSessionProperties implements SessionPropertiesProvider {
    private static final String CUBE_USAGE = "cube_usage";
    private static final String APPROXIMATE_COUNT_DISTINCT = "approximate_count_distinct";
    private static final String APPROXIMATE_TOP_N = "approximate_top_n";
    private static final String CUBE_OFFER = "cube_offer";

    static final Set<String> FOR_ANY_USER = Set.of(CUBE_USAGE, APPROXIMATE_COUNT_DISTINCT, APPROXIMATE_TOP_N);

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
                        CUBE_OFFER,
                        "Set by the planner add-on: groups, part, rows or top N during an offer, and none otherwise",
                        null,
                        true));
    }

    public static CubeUsage cubeUsage(ConnectorSession session) {
        return session.getProperty(CUBE_USAGE, CubeUsage.class);
    }

    public static Caller caller(ConnectorSession session) {
        String offer = session.getProperty(CUBE_OFFER, String.class);
        if (offer == null) {
            return Caller.TRINO;
        }
        return offer.equals("none") ? Caller.TRINO_AFTER_ADD_ON : Caller.ADD_ON;
    }

    public static Wanted wanted(ConnectorSession session) {
        return Optional.ofNullable(session.getProperty(CUBE_OFFER, String.class))
                .flatMap(Wanted::parse)
                .orElse(Wanted.GROUPS);
    }

    /** Returns whether the add-on would take an answer for a part of the fact table. */
    public static boolean partWanted(ConnectorSession session) {
        return "part".equals(session.getProperty(CUBE_OFFER, String.class));
    }

    public static boolean approximateCountDistinct(ConnectorSession session) {
        return session.getProperty(APPROXIMATE_COUNT_DISTINCT, Boolean.class);
    }

    public static boolean approximateTopN(ConnectorSession session) {
        return session.getProperty(APPROXIMATE_TOP_N, Boolean.class);
    }
}
