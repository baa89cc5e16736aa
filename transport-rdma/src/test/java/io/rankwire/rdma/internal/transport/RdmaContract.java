package io.rankwire.rdma.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.spi.TransportContract;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The contract of all transports, and what this one promises besides, on either provider. */
public abstract class RdmaContract extends TransportContract {
    @Override
    protected boolean hasRemoteMemory() {
        return true;
    }

    @Test
    void atomicsCountExactly() throws Exception {
        greet();
        MemorySegment word = Arena.ofAuto().allocate(8, 8);
        long key = memory(1, 0).expose(new SegmentRegion(word), 0, 8);
        RemoteMemory memory = memory(0, 1);
        List<Long> seen = new ArrayList<>();
        RemoteMemory.Fetched note = (previous, error) -> seen.add(error == null ? previous : -1);
        for (int i = 0; i < 100; i++) until("room", () -> memory.fetchAndAdd(word.address(), key, 1, note));
        until("room", () -> memory.compareAndSwap(word.address(), key, 100, 7, note));
        until("the results", () -> seen.size() == 101);
        assertThat(seen).isEqualTo(LongStream.rangeClosed(0, 100).boxed().toList());
        assertThat(word.get(java.lang.foreign.ValueLayout.JAVA_LONG, 0)).isEqualTo(7);
    }

    @Test
    void aRegistrationEndsWithItsArenaAndTheFailureNamesPeerAndStatus() throws Exception {
        greet();
        long address;
        long key;
        try (Arena arena = Arena.ofConfined()) {
            var target = new SegmentRegion(arena.allocate(4096));
            address = target.address();
            key = memory(1, 0).expose(target, 0, 4096);
            memory(1, 0).conceal(key);
            long again = memory(1, 0).expose(target, 8, 100);
            assertThat((int) again).as("the cached key").isEqualTo((int) key);
            memory(1, 0).conceal(again);
        }
        ranks.get(1).transport.arm();
        List<String> errors = new ArrayList<>();
        var source = new SegmentRegion(Arena.ofAuto().allocate(64));
        assertThat(memory(0, 1).write(source, 0, 64, address, key, (_, _, error) -> errors.add(error)))
                .isEqualTo(64);
        until("the failure", () -> !ranks.get(0).breaks.isEmpty());
        assertThat(errors).singleElement().asString().contains("rank 1", "IBV_WC_REM_ACCESS_ERR");
    }

    private RemoteMemory memory(int rank, int peer) {
        return ranks.get(rank).lane(peer).remoteMemory().orElseThrow();
    }
}
