package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Regions;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.transport.netty.socket.EpollSockets;
import java.io.File;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class EpollTest extends TcpContract {
    EpollTest() {
        super(true, false);
    }

    @Test
    void isWhatLinuxGets() {
        assertThat(EpollSockets.obstacle()).isEmpty();
    }

    @Test
    void aRingOf64HoldsALogarithmicNumberOfConnections() {
        int before = descriptors();
        runJob(64, world -> {
            int[] received = {-1};
            Request sent = world.sendAsync(Span.of(new int[] {world.rank()}), (world.rank() + 1) % 64, 0);
            world.recv(Span.of(received), (world.rank() + 63) % 64, 0);
            sent.await();
            assertThat(received).containsExactly((world.rank() + 63) % 64);
            world.barrier();
            // Each rank has a listener and an epoll set besides its connections.
            if (world.rank() == 0) assertThat((descriptors() - before) / 64 - 2).isBetween(2, 4 * 6);
            world.barrier();
        });
    }

    @Test
    void aRemoteWriteGoesFromArrayToArrayAndKeepsToItsRange() throws Exception {
        greet();
        int[] sent = new Random(1).ints(3 << 20).toArray();
        int[] received = new int[sent.length];
        var source = new ArrayRegion(sent, Integer.BYTES);
        var target = new ArrayRegion(received, Integer.BYTES);
        RemoteMemory from = ranks.get(0).lane(1).remoteMemory().orElseThrow();
        RemoteMemory to = ranks.get(1).lane(0).remoteMemory().orElseThrow();
        long bytes = 4L * (sent.length - 2);
        long key = to.expose(target, 4, bytes);
        long address = Regions.origin(target) + 4;
        long[] started = {0};
        long[] moved = {0};
        until("the writes", () -> {
            long done = started[0];
            if (done < bytes)
                started[0] += from.write(
                        source, 4 + done, bytes - done, address + done, key, (_, piece, _) -> moved[0] += piece);
            return moved[0] == bytes;
        });
        until("a write before the range", () -> from.write(source, 0, 8, address - 4, key, (_, _, _) -> {}) == 8);
        send(0, 1, 0, source, 0, 0);
        until("the frame behind them", () -> ranks.get(1).frames.size() == 2);
        sent[0] = 0;
        sent[sent.length - 1] = 0;
        assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
    }

    private static int descriptors() {
        return new File("/proc/self/fd").list().length;
    }
}
