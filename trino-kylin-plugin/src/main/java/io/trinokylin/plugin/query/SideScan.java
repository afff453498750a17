package io.trinokylin.plugin.query;

/** A scan that the add-on needs in order to complete a cube's answer. */
public sealed interface SideScan permits Remainder, DictionaryScan {}
