package io.trinokylin.plugin.build;

import io.trinokylin.plugin.rollup.Coder;
import io.trinokylin.plugin.rollup.Numbered;

/** Numbers that each stand for the values of one or more dimensions. */
interface Numbering extends Numbered {
    /** The numbers of a batch of rows. */
    @SuppressWarnings("ArrayRecordComponent")
    record Batch(Numbering numbering, int[] numbers) {
        int[] codes(String dimension) {
            return numbering.codes(dimension, numbers);
        }
    }

    /** Returns the codes of the values that some numbers stand for. */
    int[] codes(String dimension, int[] numbers);

    /** One dimension's own codes. */
    record Single(Coder coder) implements Numbering {
        @Override
        public int size() {
            return coder.size();
        }

        @Override
        public int[] codes(String dimension, int[] numbers) {
            return numbers;
        }
    }
}
