package io.rankwire.internal.protocol.lifecycle;

import java.util.BitSet;

/**
 * What a rank that closes its job has the launcher tell all others. Each rank has two bits in it.
 *
 * @param told the peers that have a goodbye coming, behind this rank's last data
 * @param givenUp the ranks that it went on without, which must not take its close for leave to go on themselves
 */
record ClosingNote(BitSet told, BitSet givenUp) {
    static ClosingNote decode(byte[] bytes) {
        var note = new ClosingNote(new BitSet(), new BitSet());
        BitSet bits = BitSet.valueOf(bytes);
        for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
            (bit % 2 == 0 ? note.told : note.givenUp).set(bit / 2);
        }
        return note;
    }

    byte[] encode() {
        var bits = new BitSet();
        for (int rank = told.nextSetBit(0); rank >= 0; rank = told.nextSetBit(rank + 1)) bits.set(2 * rank);
        for (int rank = givenUp.nextSetBit(0); rank >= 0; rank = givenUp.nextSetBit(rank + 1)) bits.set(2 * rank + 1);
        return bits.toByteArray();
    }
}
