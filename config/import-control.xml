<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN" "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- Each package may use those listed before it in its module, and none after it. Maven orders the modules. -->
<import-control pkg="io.trinokylin" strategyOnMismatch="allowed">
    <disallow pkg="io.trino.plugin.hive"/>

    <subpackage name="store">
        <disallow class="io\.trinokylin\.store\.[a-z].*" regex="true" local-only="true"/>
        <subpackage name="time">
            <disallow pkg="io\.trinokylin\.store\.(measure|model|segment|task|log|job|db|report)" regex="true"/>
        </subpackage>
        <subpackage name="measure">
            <disallow pkg="io\.trinokylin\.store\.(model|segment|task|log|job|db|report)" regex="true"/>
        </subpackage>
        <subpackage name="model">
            <disallow pkg="io\.trinokylin\.store\.(segment|task|log|job|db|report)" regex="true"/>
        </subpackage>
        <subpackage name="segment">
            <disallow pkg="io\.trinokylin\.store\.(task|log|job|db|report)" regex="true"/>
        </subpackage>
        <subpackage name="task">
            <disallow pkg="io\.trinokylin\.store\.(log|job|db|report)" regex="true"/>
        </subpackage>
        <subpackage name="log">
            <disallow pkg="io\.trinokylin\.store\.(job|db|report)" regex="true"/>
        </subpackage>
        <subpackage name="job">
            <disallow pkg="io\.trinokylin\.store\.(db|report)" regex="true"/>
        </subpackage>
        <subpackage name="db">
            <disallow pkg="io\.trinokylin\.store\.(report)" regex="true"/>
        </subpackage>
    </subpackage>

    <subpackage name="plugin">
        <subpackage name="base">
            <disallow pkg="io\.trinokylin\.plugin\.(vector|expr|query|measure|function|storage|scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="vector">
            <disallow pkg="io\.trinokylin\.plugin\.(expr|query|measure|function|storage|scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="expr">
            <disallow pkg="io\.trinokylin\.plugin\.(query|measure|function|storage|scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="query">
            <disallow pkg="io\.trinokylin\.plugin\.(measure|function|storage|scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="measure">
            <disallow pkg="io\.trinokylin\.plugin\.(function|storage|scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="function">
            <disallow pkg="io\.trinokylin\.plugin\.(storage|scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="storage">
            <disallow pkg="io\.trinokylin\.plugin\.(scan|read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="scan">
            <disallow pkg="io\.trinokylin\.plugin\.(read|source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="read">
            <disallow pkg="io\.trinokylin\.plugin\.(source|catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="source">
            <disallow pkg="io\.trinokylin\.plugin\.(catalog|buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="catalog">
            <disallow pkg="io\.trinokylin\.plugin\.(buckets|match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="buckets">
            <disallow pkg="io\.trinokylin\.plugin\.(match|freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="match">
            <disallow pkg="io\.trinokylin\.plugin\.(freshness|explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
            <disallow class="io\.trinokylin\.plugin\.(storage\..*|source\.Source.*|catalog\.(CubeCatalog|FileChecks))" regex="true"/>
        </subpackage>
        <subpackage name="freshness">
            <disallow pkg="io\.trinokylin\.plugin\.(explain|build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="explain">
            <disallow pkg="io\.trinokylin\.plugin\.(build|planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="build">
            <disallow pkg="io\.trinokylin\.plugin\.(planning|alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="planning">
            <disallow pkg="io\.trinokylin\.plugin\.(alone|pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="alone">
            <disallow pkg="io\.trinokylin\.plugin\.(pushdown|system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="pushdown">
            <disallow pkg="io\.trinokylin\.plugin\.(system|connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="system">
            <disallow pkg="io\.trinokylin\.plugin\.(connector|hive)" regex="true"/>
        </subpackage>
        <subpackage name="connector">
            <disallow pkg="io\.trinokylin\.plugin\.(hive)" regex="true"/>
        </subpackage>
        <subpackage name="hive">
            <allow pkg="io.trino.plugin.hive"/>
        </subpackage>
    </subpackage>

    <subpackage name="builder">
        <disallow class="io\.trinokylin\.builder\.[a-z].*" regex="true" local-only="true"/>
        <subpackage name="yaml">
            <disallow pkg="io\.trinokylin\.builder\.(settings|lattice|home|trino|demo|source|design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="settings">
            <disallow pkg="io\.trinokylin\.builder\.(lattice|home|trino|demo|source|design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="lattice">
            <disallow pkg="io\.trinokylin\.builder\.(home|trino|demo|source|design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="home">
            <disallow pkg="io\.trinokylin\.builder\.(trino|demo|source|design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="trino">
            <disallow pkg="io\.trinokylin\.builder\.(demo|source|design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="demo">
            <disallow pkg="io\.trinokylin\.builder\.(source|design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="source">
            <disallow pkg="io\.trinokylin\.builder\.(design|model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="design">
            <disallow pkg="io\.trinokylin\.builder\.(model|kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="model">
            <disallow pkg="io\.trinokylin\.builder\.(kylin|plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="kylin">
            <disallow pkg="io\.trinokylin\.builder\.(plan|job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="plan">
            <disallow pkg="io\.trinokylin\.builder\.(job|recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="job">
            <disallow pkg="io\.trinokylin\.builder\.(recommend|workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="recommend">
            <disallow pkg="io\.trinokylin\.builder\.(workspace|console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="workspace">
            <disallow pkg="io\.trinokylin\.builder\.(console|cli)" regex="true"/>
        </subpackage>
        <subpackage name="console">
            <disallow pkg="io\.trinokylin\.builder\.(cli)" regex="true"/>
        </subpackage>
    </subpackage>
</import-control>
