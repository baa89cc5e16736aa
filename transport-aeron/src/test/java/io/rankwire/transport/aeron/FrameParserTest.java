package io.rankwire.transport.aeron;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.spi.FrameSink;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FrameParserTest implements FrameSink {
    private final List<Integer> delivered = new ArrayList<>();

    @Property(tries = 500, seed = "1")
    void nothingIsDeliveredBeforeTheProofOrAfterDamage(@ForAll long seed) {
        var random = new Random(seed);
        byte[] proof = new Keys(new byte[32], new byte[32]).proof(Keys.laneId(1, 0));
        var parser = new FrameParser(1, proof);
        MemorySegment frame = Arena.ofAuto().allocate(256);
        MemorySegment.copy(proof, 0, frame, JAVA_BYTE, FrameParser.HEADER_BYTES, proof.length);
        boolean sound = random.nextBoolean();
        if (!sound) {
            int at = random.nextInt(proof.length);
            frame.set(JAVA_BYTE, FrameParser.HEADER_BYTES + (long) at, (byte) ~proof[at]);
        }
        delivered.clear();
        parser.parse(FrameParser.HELLO, frame.address(), FrameParser.HEADER_BYTES + proof.length, this);
        List<Integer> expected = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            int kind = random.nextInt(4) == 0 ? random.nextInt(-1, 7) : FrameParser.DATA;
            int length = random.nextInt((int) frame.byteSize());
            sound &= length >= FrameParser.HEADER_BYTES && kind >= FrameParser.DATA && kind <= FrameParser.END;
            if (sound && kind == FrameParser.DATA) expected.add(length - FrameParser.HEADER_BYTES);
            parser.parse(kind, frame.address(), length, this);
        }
        assertThat(delivered).isEqualTo(expected);
        assertThat(parser.damaged).isEqualTo(!sound);
    }

    @Override
    public boolean onFrame(int peer, long word0, long word1, long word2, long address, int bytes) {
        return delivered.add(bytes);
    }

    @Override
    public void onBroken(int peer, String reason) {
        throw new AssertionError(reason);
    }
}
