package io.rankwire.internal.protocol.lifecycle;

import java.util.Arrays;
import java.util.BitSet;

/**
 * What a rank that closes its job has the launcher tell all others: two bits for each rank, and from the next whole byte
 * on its decisions.
 *
 * @param told the peers that have a goodbye coming, behind this rank's last data
 * @param givenUp the ranks that it went on without, which must not take its close for leave to go on themselves
 * @param decisions how its last agreements ended, for members that can no longer ask it
 */
@SuppressWarnings("ArrayRecordComponent")
record ClosingNote(BitSet told, BitSet givenUp, byte[] decisions) {
    static ClosingNote decode(byte[] bytes, int ranks) {
        int start = Math.min(bytes.length, markBytes(ranks));
        var note = new ClosingNote(new BitSet(), new BitSet(), Arrays.copyOfRange(bytes, start, bytes.length));
        BitSet bits = BitSet.valueOf(Arrays.copyOf(bytes, start));
        for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
            (bit % 2 == 0 ? note.told : note.givenUp).set(bit / 2);
        }
        return note;
    }

    byte[] encode(int ranks) {
        var bits = new BitSet();
        for (int rank = told.nextSetBit(0); rank >= 0; rank = told.nextSetBit(rank + 1)) bits.set(2 * rank);
        for (int rank = givenUp.nextSetBit(0); rank >= 0; rank = givenUp.nextSetBit(rank + 1)) bits.set(2 * rank + 1);
        if (decisions.length == 0) return bits.toByteArray();
        byte[] bytes = Arrays.copyOf(bits.toByteArray(), markBytes(ranks) + decisions.length);
        System.arraycopy(decisions, 0, bytes, markBytes(ranks), decisions.length);
        return bytes;
    }

    private static int markBytes(int ranks) {
        return Math.ceilDiv(2 * ranks, Byte.SIZE);
    }
}
