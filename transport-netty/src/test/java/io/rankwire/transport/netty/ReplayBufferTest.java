package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.rankwire.internal.memory.SegmentRegion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The writer and its replay buffer, over streams that take any number of bytes and end anywhere. */
class ReplayBufferTest {
    @Property(tries = 100, seed = "1")
    void thePeerGetsEachByteOnceWhereverConnectionsEnd(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        byte[] data = new byte[Frames.MAX_DATA_BYTES];
        random.nextBytes(data);
        var source = new SegmentRegion(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, data));
        MemorySegment header = Arena.ofAuto().allocate(Frames.HEADER_BYTES);
        var expected = new ByteArrayOutputStream();
        List<Long> loanEnds = new ArrayList<>();
        int[] completed = {0};
        var tape = new Tape(random);
        try (var chunks = new Chunks()) {
            var replay = new ReplayBuffer(chunks);
            var writer = new FrameWriter(replay, new FrameReader(1, new Buffers(), new Exposures()));
            for (int step = 0; step < 60; step++) {
                int bytes = 1 + random.nextInt(1 << random.nextInt(18));
                int kind = random.nextInt(3) == 0 ? Frames.WRITE : Frames.DATA;
                Frames.putHeader(header.address(), kind, bytes, 0, step, 7, 0);
                expected.writeBytes(header.toArray(ValueLayout.JAVA_BYTE));
                expected.write(data, step, bytes);
                tape.room = random.nextInt(1 << random.nextInt(20));
                if (kind == Frames.DATA) {
                    writer.putData(tape, step, 7, 0, source, step, bytes);
                } else {
                    writer.putHeader(kind, bytes, step, 7);
                    replay.lend(source, step, bytes, (_, _, _) -> completed[0]++);
                    loanEnds.add((long) expected.size());
                }
                writer.flush(tape);
                long position = random.nextLong(replay.acknowledged(), tape.written.size() + 1L);
                replay.acknowledge(random.nextInt(4) == 0 ? tape.written.size() : position);
                replay.completeLoans(null);
                assertThat(completed[0])
                        .isEqualTo(loanEnds.stream()
                                .filter(end -> end <= replay.acknowledged())
                                .count());
                if (random.nextBoolean()) continue;
                byte[] arrived = tape.written.toByteArray();
                tape.written.reset();
                tape.written.write(arrived, 0, (int) replay.acknowledged());
                replay.rewind();
            }
            tape.room = Integer.MAX_VALUE;
            assertThat(writer.flush(tape)).isTrue();
            assertThat(replay.isPlausible(expected.size() + 1L)).isFalse();
            replay.release();
        }
        assertThat(Arrays.mismatch(tape.written.toByteArray(), expected.toByteArray()))
                .isEqualTo(-1);
    }

    @Test
    void memoryThatIsClosedIsNotReadAgain() throws IOException {
        var tape = new Tape(new Random(1));
        try (var chunks = new Chunks()) {
            var replay = new ReplayBuffer(chunks);
            var writer = new FrameWriter(replay, new FrameReader(1, new Buffers(), new Exposures()));
            try (Arena arena = Arena.ofConfined()) {
                writer.putHeader(Frames.WRITE, 1 << 20, 0, 0);
                Loan loan = replay.lend(new SegmentRegion(arena.allocate(1 << 20)), 0, 1 << 20, (_, _, _) -> {});
                assertThat(writer.flush(tape)).isTrue();
                loan.pass(null);
            }
            replay.rewind();
            tape.written.reset();
            assertThatExceptionOfType(ProtocolException.class).isThrownBy(() -> writer.flush(tape));
            assertThat(tape.written.size()).isZero();
            replay.release();
        }
    }

    @Test
    void receiptsForAPeerThatNeverAcknowledgesStopAtTheLimit() {
        try (var chunks = new Chunks()) {
            var replay = new ReplayBuffer(chunks);
            var writer = new FrameWriter(replay, new FrameReader(1, new Buffers(), new Exposures()));
            for (int i = 0; i < 1 << 20 && replay.hasRoomForOwnFrame(); i++) writer.putHeader(Frames.RECEIPT, 0, 0, 0);
            assertThat(replay.end()).isEqualTo(8 << 20);
            replay.release();
        }
    }
}
