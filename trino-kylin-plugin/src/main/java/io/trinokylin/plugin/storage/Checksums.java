package io.trinokylin.plugin.storage;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.zip.CRC32C;

/** The CRC-32C of each block of a cuboid file. They are kept in a file beside it, so that it stays plain Parquet. */
final class Checksums {
    static final String SUFFIX = ".crc32c";
    private static final int BLOCK_BYTES = 32 << 10;

    private Checksums() {}

    /** A block is not as it was written. */
    static final class Mismatch extends IOException {
        Mismatch(long position) {
            super("The checksum of the block at byte " + position + " is wrong");
        }
    }

    /** Computes the checksums of what is written through it. */
    static final class Writing extends FilterOutputStream {
        private final ByteArrayDataOutput checksums = ByteStreams.newDataOutput();
        private final CRC32C block = new CRC32C();
        private long count;

        Writing(OutputStream out) {
            super(out);
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            for (int done = 0; done < length; ) {
                int piece = Math.min(length - done, BLOCK_BYTES - (int) (count % BLOCK_BYTES));
                block.update(bytes, offset + done, piece);
                done += piece;
                count += piece;
                if (count % BLOCK_BYTES == 0) {
                    checksums.writeInt((int) block.getValue());
                    block.reset();
                }
            }
        }

        long count() {
            return count;
        }

        byte[] checksums() {
            return Bytes.concat(checksums.toByteArray(), Ints.toByteArray((int) block.getValue()));
        }
    }

    /** Reads whole blocks, and fails if one is not as it was written. */
    static final class Reading extends AbstractParquetDataSource {
        private final TrinoInput input;
        private final long size;
        private final IntBuffer checksums;

        Reading(TrinoInputFile file, long size, byte[] checksums, ParquetReaderOptions options) throws IOException {
            super(new ParquetDataSourceId(file.location().toString()), size, options);
            this.size = size;
            this.checksums = ByteBuffer.wrap(checksums).asIntBuffer();
            this.input = file.newInput();
        }

        @Override
        protected void readInternal(long position, byte[] buffer, int offset, int length) throws IOException {
            long start = position / BLOCK_BYTES * BLOCK_BYTES;
            byte[] blocks = new byte
                    [Math.toIntExact(
                            Math.min(size, Math.ceilDiv(position + length, BLOCK_BYTES) * BLOCK_BYTES) - start)];
            input.readFully(start, blocks, 0, blocks.length);
            for (int from = 0; from < blocks.length; from += BLOCK_BYTES) {
                CRC32C actual = new CRC32C();
                actual.update(blocks, from, Math.min(BLOCK_BYTES, blocks.length - from));
                int block = (int) ((start + from) / BLOCK_BYTES);
                if (block >= checksums.limit() || (int) actual.getValue() != checksums.get(block)) {
                    throw new Mismatch(start + from);
                }
            }
            System.arraycopy(blocks, (int) (position - start), buffer, offset, length);
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }
}
