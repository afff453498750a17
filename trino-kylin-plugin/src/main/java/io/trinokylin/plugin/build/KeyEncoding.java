package io.trinokylin.plugin.build;

import io.trinokylin.plugin.vector.CodeSpace;
import io.trinokylin.plugin.vector.DictionaryEncoder;

/** A dictionary whose ids each stand for the values of one or more dimensions. */
interface KeyEncoding extends CodeSpace {
    /** The numbers of a batch of rows. */
    @SuppressWarnings("ArrayRecordComponent")
    record Batch(KeyEncoding encoding, int[] numbers) {
        int[] codes(String dimension) {
            return encoding.codes(dimension, numbers);
        }
    }

    /** Returns the codes of the values that some numbers stand for. */
    int[] codes(String dimension, int[] numbers);

    /** One dimension's own codes. */
    record Single(DictionaryEncoder encoder) implements KeyEncoding {
        @Override
        public int size() {
            return encoder.size();
        }

        @Override
        public int[] codes(String dimension, int[] numbers) {
            return numbers;
        }
    }
}
