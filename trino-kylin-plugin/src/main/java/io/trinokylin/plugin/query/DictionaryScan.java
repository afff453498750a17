package io.trinokylin.plugin.query;

import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.DataFile;
import java.util.List;

/** A cube's dictionary, by which the remainder's values get the numbers that the cube's bitmaps hold. */
public record DictionaryScan(TableName fact, Expr.Field value, Expr.Field code, List<DataFile> files)
        implements SideScan {}
