package io.rankwire.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Request;
import io.rankwire.SlowDevice;
import io.rankwire.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** The part of the contract suite that runs real jobs over a transport. */
final class JobScenarios {
    private JobScenarios() {}

    static void messagesOfEverySize(Communicator world) {
        int other = 1 - world.rank();
        for (int bytes : new int[] {0, 1, 33, 481, 4097, 65_536, 65_537, 300_001, (3 << 20) + 1}) {
            for (int kinds = 0; kinds < 4; kinds++) {
                Span outgoing = memory(pattern(bytes, world.rank()), (kinds & 1) != 0);
                Span incoming = memory(new byte[bytes], (kinds & 2) != 0);
                MemorySegment expected = MemorySegment.ofArray(pattern(bytes, other));
                if (world.rank() == 0) world.send(outgoing, other, kinds);
                assertThat(world.recv(incoming, other, kinds).bytes()).isEqualTo(bytes);
                if (world.rank() == 1) world.send(outgoing, other, kinds);
                assertThat(incoming.segment().mismatch(expected))
                        .as("%d bytes, kinds %d", bytes, kinds)
                        .isEqualTo(-1);

                incoming.segment().fill((byte) 0);
                world.sendRecv(outgoing, other, incoming, other, kinds);
                assertThat(incoming.segment().mismatch(expected))
                        .as("%d bytes both ways", bytes)
                        .isEqualTo(-1);
            }
        }
    }

    static void collectives(Communicator world) {
        int size = world.size();
        for (int count : new int[] {1, 1000, 200_003}) {
            int[] data = IntStream.range(0, count).map(i -> i + world.rank()).toArray();
            world.allReduceAsync(Span.of(data), Op.SUM).toFuture().join();
            assertThat(Arrays.mismatch(
                            data,
                            IntStream.range(0, count)
                                    .map(i -> i * size + size * (size - 1) / 2)
                                    .toArray()))
                    .isEqualTo(-1);
            int[] all = new int[count * size];
            int[] sent = IntStream.range(0, all.length)
                    .map(i -> world.rank() * size + i / count)
                    .toArray();
            world.allToAll(Span.of(sent), Span.of(all));
            assertThat(Arrays.mismatch(
                            all,
                            IntStream.range(0, all.length)
                                    .map(i -> i / count * size + world.rank())
                                    .toArray()))
                    .isEqualTo(-1);
        }
    }

    /** Longer than a receiver's window, against device memory and then against native memory. */
    static void deviceMemory(Communicator world) {
        int count = 2_400_003;
        for (boolean onDevice : new boolean[] {true, world.rank() == 0}) {
            int[] data = IntStream.range(0, count).map(i -> i + world.rank()).toArray();
            Span span = onDevice
                    ? new SlowDevice().spanOf(data)
                    : Span.of(Arena.ofAuto().allocateFrom(JAVA_INT, data), DataType.INT);
            world.allReduce(span, Op.SUM);
            if (world.rank() == 0) world.send(span.slice(0, count / 2), 1, 0);
            else world.recv(span.slice(1, count / 2), 0, 0);
            int[] expected = IntStream.range(0, count)
                    .map(i -> 2 * (world.rank() == 1 && i > 0 && i <= count / 2 ? i - 1 : i) + 1)
                    .toArray();
            assertThat(Arrays.mismatch(onDevice ? data : span.segment().toArray(JAVA_INT), expected))
                    .isEqualTo(-1);
        }
    }

    static void sendThenClose(Communicator world) {
        if (world.rank() == 0) {
            for (int i = 0; i < 200; i++) world.send(Span.of(pattern(3000, i)), 1, 0);
            return;
        }
        assertThatThrownBy(() -> world.recv(Span.of(new int[1]), 0, 1))
                .isInstanceOf(RankFailedException.class)
                .hasMessageContaining("rank 0 has closed its job");
        byte[] data = new byte[3000];
        for (int i = 0; i < 200; i++) {
            world.recv(Span.of(data), 0, 0);
            assertThat(data).isEqualTo(pattern(3000, i));
        }
    }

    static void closeWithSendsPending(Communicator world) {
        world.barrier();
        Request pending = world.sendAsync(world.job().allocate(DataType.BYTE, 4 << 20), 1 - world.rank(), 0);
        world.job().close();
        assertThat(pending.isDone()).isTrue();
        assertThatThrownBy(pending::await).hasMessageContaining("closed");
    }

    private static byte[] pattern(int bytes, int seed) {
        byte[] data = new byte[bytes];
        new Random(seed).nextBytes(data);
        return data;
    }

    private static Span memory(byte[] data, boolean nativeMemory) {
        return nativeMemory ? Span.of(Arena.ofAuto().allocateFrom(JAVA_BYTE, data), DataType.BYTE) : Span.of(data);
    }
}
