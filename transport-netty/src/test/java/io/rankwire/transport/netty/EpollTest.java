package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.transport.netty.socket.EpollSockets;
import java.io.File;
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
            // Each rank has a listener, an epoll set and an event counter besides its connections.
            if (world.rank() == 0) assertThat((descriptors() - before) / 64 - 3).isBetween(2, 4 * 6);
            world.barrier();
        });
    }

    private static int descriptors() {
        return new File("/proc/self/fd").list().length;
    }
}
