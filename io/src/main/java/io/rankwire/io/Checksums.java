package io.rankwire.io;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The CRC-32C of each block of a checkpoint's data.
 *
 * <p>A block may hold the bytes of several ranks. The CRC of two runs, A and then B, is that of A times x to the power of
 * B's bits, XOR that of B. So each rank adds its own runs, shifted to the end of their blocks, and an XOR over all ranks
 * gives the blocks' checksums with no rank reading another's bytes.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Checksums(long dataBytes, int blockBytes, int[] sums) {
    static final int MAX_BLOCK_BYTES = 1 << 30;

    /** A read takes whole blocks, so they are as short as keeps their list near a mebibyte. */
    private static final int MIN_BLOCK_BYTES = 64 << 10;

    private static final int MOST_BLOCKS = 1 << 17;

    /** Castagnoli's polynomial. In it and in a CRC, the highest bit stands for x to the power of 0. */
    private static final int POLYNOMIAL = 0x82F63B78;

    private static final int X_TO_THE_8TH = 1 << 23;

    /** All zero, to be {@linkplain #add added} to. */
    static Checksums forData(long dataBytes) {
        int blockBytes = MIN_BLOCK_BYTES;
        while (blockBytes < MAX_BLOCK_BYTES && Math.ceilDiv(dataBytes, blockBytes) > MOST_BLOCKS) blockBytes *= 2;
        return new Checksums(dataBytes, blockBytes, new int[Math.toIntExact(Math.ceilDiv(dataBytes, blockBytes))]);
    }

    static int of(ByteBuffer bytes) {
        var crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** Takes the bytes that lie at an offset of the data. */
    void add(long offset, ByteBuffer bytes) {
        for (int done = 0; done < bytes.limit(); ) {
            long at = offset + done;
            int block = (int) (at / blockBytes);
            int length = (int) Math.min(bytes.limit() - done, endOf(block) - at);
            sums[block] ^= shift(of(bytes.slice(done, length)), endOf(block) - at - length);
            done += length;
        }
    }

    /** Takes whole blocks, and returns the offset of the first that is damaged, or -1. */
    long findDamage(long offset, ByteBuffer bytes) {
        for (int done = 0; done < bytes.limit(); done += blockBytes) {
            int sum = of(bytes.slice(done, Math.min(blockBytes, bytes.limit() - done)));
            if (sum != sums[(int) ((offset + done) / blockBytes)]) return offset + done;
        }
        return -1;
    }

    private long endOf(int block) {
        return Math.min(dataBytes, (block + 1L) * blockBytes);
    }

    private static int shift(int crc, long bytes) {
        int result = crc;
        int power = X_TO_THE_8TH;
        for (long left = bytes; left > 0; left >>= 1) {
            if ((left & 1) != 0) result = multiply(result, power);
            power = multiply(power, power);
        }
        return result;
    }

    private static int multiply(int one, int other) {
        int product = 0;
        for (int terms = one, factor = other; terms != 0; terms <<= 1) {
            if (terms < 0) product ^= factor;
            factor = (factor >>> 1) ^ (-(factor & 1) & POLYNOMIAL);
        }
        return product;
    }
}
