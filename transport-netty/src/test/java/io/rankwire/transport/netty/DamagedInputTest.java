package io.rankwire.transport.netty;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.spi.FrameSink;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DamagedInputTest implements FrameSink {
    private static final int GUARD = 4096;
    private static final int RANGE = 100_000;

    private final MemorySegment memory = Arena.ofAuto().allocate(RANGE + 2 * GUARD);
    private final List<byte[]> delivered = new ArrayList<>();

    @Property(tries = 200, seed = "1")
    void framesSurviveAnyCuttingOfTheStream(@ForAll long seed) {
        var random = new Random(seed);
        var exposures = new Exposures();
        long key = exposures.add(new SegmentRegion(memory), GUARD, RANGE);
        var wire = ByteBuffer.allocate(1 << 20).order(ByteOrder.nativeOrder());
        List<byte[]> sent = new ArrayList<>();
        byte[] written = bytes(random, RANGE);
        for (int i = 0; i < 6; i++) {
            sent.add(bytes(random, random.nextInt(1 << random.nextInt(18))));
            put(wire, Frames.DATA, 0, 0, sent.getLast());
            if (i == 2) put(wire, Frames.WRITE, key, memory.address() + GUARD, written);
        }
        readAll(random, wire, exposures);
        assertThat(Arrays.deepEquals(delivered.toArray(), sent.toArray())).isTrue();
        assertThat(memory.asSlice(GUARD, RANGE).mismatch(MemorySegment.ofArray(written)))
                .isEqualTo(-1);
    }

    @Property(tries = 500, seed = "2")
    void damagedHeadersNeverReachPastTheExposedRange(@ForAll long seed) {
        var random = new Random(seed);
        var exposures = new Exposures();
        long key = exposures.add(new SegmentRegion(memory), GUARD, RANGE);
        var wire = ByteBuffer.allocate(1 << 20).order(ByteOrder.nativeOrder());
        for (int i = 0; i < 6; i++) {
            int header = wire.position();
            long address = memory.address() + random.nextInt(RANGE + GUARD);
            put(wire, 1 + random.nextInt(2), key, address, bytes(random, random.nextInt(1 << random.nextInt(17))));
            if (random.nextInt(4) == 0) wire.put(header + random.nextInt(Frames.HEADER_BYTES), (byte) random.nextInt());
        }
        readAll(random, wire, exposures);
        assertThat(delivered).allMatch(payload -> payload.length <= Frames.MAX_DATA_BYTES);
        assertThat(memory.asSlice(0, GUARD).mismatch(MemorySegment.ofArray(new byte[GUARD])))
                .isEqualTo(-1);
        assertThat(memory.asSlice(GUARD + RANGE).mismatch(MemorySegment.ofArray(new byte[GUARD])))
                .isEqualTo(-1);
    }

    @Property(tries = 20, seed = "3")
    void bytesForAConcealedRangeAreDropped(@ForAll long seed) {
        var random = new Random(seed);
        var exposures = new Exposures();
        long key = exposures.add(new SegmentRegion(memory), GUARD, RANGE);
        exposures.remove(key);
        exposures.add(new SegmentRegion(memory), GUARD, RANGE);
        var wire = ByteBuffer.allocate(1 << 20).order(ByteOrder.nativeOrder());
        put(wire, Frames.WRITE, key, memory.address() + GUARD, bytes(random, RANGE));
        put(wire, Frames.DATA, 0, 0, new byte[] {7});
        readAll(random, wire, exposures);
        assertThat(delivered).containsExactly(new byte[] {7});
        assertThat(memory.mismatch(MemorySegment.ofArray(new byte[RANGE + 2 * GUARD])))
                .isEqualTo(-1);
    }

    @Property(tries = 200, seed = "4")
    void onlyAnIntactHelloUnderTheSecretIsBelieved(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        byte[] secret = bytes(random, 32);
        var hello = new Handshake.Hello(3, 1, 0, 5, 2, 1L << 40);
        var listening = new Tape(random);
        var dialling = new Tape(random);
        listening.ends = false;
        dialling.ends = false;
        var listener = new Handshake(listening, secret, memory);
        assertThat(listener.awaitHello()).isNull();
        int fault = random.nextInt(3);
        var dialler = new Handshake(
                dialling.playing(listening.written.toByteArray()), fault == 1 ? new byte[32] : secret, memory);
        assertThat(dialler.awaitAnswer(() -> hello)).isNull();
        byte[] said = dialling.written.toByteArray();
        if (fault == 2) said[random.nextInt(said.length)] ^= (byte) (1 << random.nextInt(8));
        listening.playing(said);
        if (fault == 0) assertThat(listener.awaitHello()).isEqualTo(hello);
        else assertThatIOException().isThrownBy(listener::awaitHello);
        var replayed = new Handshake(new Tape(random).playing(said), secret, memory);
        assertThatIOException().isThrownBy(replayed::awaitHello).withMessageContaining("secret");
    }

    @Override
    public boolean onFrame(int peer, long word0, long word1, long word2, long address, int bytes) {
        return delivered.add(Raw.ALL.asSlice(address, bytes).toArray(JAVA_BYTE));
    }

    @Override
    public void onBroken(int peer, String reason) {
        throw new AssertionError(reason);
    }

    private void readAll(Random random, ByteBuffer wire, Exposures exposures) {
        delivered.clear();
        byte[] input = new byte[wire.position()];
        wire.get(0, input);
        try (var buffers = new Buffers()) {
            Tape tape = new Tape(random).playing(input);
            var reader = new FrameReader(1, buffers, exposures);
            assertThatIOException().isThrownBy(() -> {
                for (int polls = 0; polls <= wire.position(); polls++) reader.read(tape, this);
            });
            reader.release();
        }
    }

    private static void put(ByteBuffer wire, int kind, long word0, long word1, byte[] payload) {
        wire.putInt(kind << 24 | payload.length)
                .putInt(0)
                .putLong(word0)
                .putLong(word1)
                .putLong(0)
                .put(payload);
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
