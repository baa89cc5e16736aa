package io.rankwire.rdma.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.Allocator;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.os.Libc;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.spi.TransportContract;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract of all transports, and what this one promises besides, on either provider. */
public abstract class RdmaContract extends TransportContract {
    /** The largest that a page may be. */
    private static final long PAGE_BYTES = 64 << 10;

    private static final int MAP_FIXED = 0x10;

    @Override
    protected boolean hasRemoteMemory() {
        return true;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyEndsWithItsExposureAndTheFailureNamesPeerAndStatus(boolean cacheable) throws Exception {
        greet();
        var target = new SegmentRegion(
                cacheable ? Allocator.allocate(4096) : Arena.ofAuto().allocate(4096));
        long key = memory(1, 0).expose(target, 0, 4096);
        assertThat(write(0, 1, filled(7), target.address(), key)).isEmpty();
        memory(1, 0).deregister(key);
        assertThat(write(0, 1, filled(8), target.address(), key)).contains("rank 1", "IBV_WC_REM_ACCESS_ERR");
        assertThat(target.segment().get(JAVA_BYTE, 0)).isEqualTo((byte) 7);
        until("the failure", () -> !ranks.get(0).breaks.isEmpty());
    }

    @Test
    void aKeyEndsWithThePeerThatItWasFor() throws Exception {
        connect(3);
        send(0, 1, 0, filled(0), 0, 0);
        var target = new SegmentRegion(Arena.ofAuto().allocate(4096));
        long key = memory(1, 2).expose(target, 0, 4096);
        ranks.get(1).transport.disconnect(2);
        assertThat(write(0, 1, filled(8), target.address(), key)).contains("IBV_WC_REM_ACCESS_ERR");
    }

    @Test
    void aRangeStaysExposedToOnePeerWhenAnotherIsDone() throws Exception {
        connect(3);
        send(0, 1, 0, filled(0), 0, 0);
        var target = new SegmentRegion(Arena.ofAuto().allocate(4096));
        long key = memory(1, 0).expose(target, 0, 4096);
        memory(1, 2).deregister(memory(1, 2).expose(target, 0, 4096));
        assertThat(write(0, 1, filled(8), target.address(), key)).isEmpty();
        assertThat(target.segment().get(JAVA_BYTE, 4095)).isEqualTo((byte) 8);
    }

    /** A device goes on using the pages that it has pinned, whatever lies at their address now. */
    @Test
    @EnabledOnOs(OS.LINUX)
    @SuppressWarnings("restricted")
    void foreignMemoryMayGetNewPagesBetweenMoves() throws Exception {
        greet();
        long pages = map(0, 0);
        MemorySegment both = MemorySegment.ofAddress(pages).reinterpret(2 * PAGE_BYTES, Arena.ofAuto(), null);
        var source = new SegmentRegion(both.asSlice(0, 4096));
        var target = new SegmentRegion(both.asSlice(PAGE_BYTES, 4096));
        for (byte value = 1; value <= 3; value++) {
            assertThat(map(pages, MAP_FIXED)).isEqualTo(pages);
            source.segment().fill(value);
            long key = memory(1, 0).expose(target, 0, 4096);
            assertThat(write(0, 1, source, target.address(), key)).isEmpty();
            memory(1, 0).deregister(key);
            assertThat(target.segment().get(JAVA_BYTE, 4095)).isEqualTo(value);
        }
        Libc.callInt(Libc.function("munmap"), pages, 2 * PAGE_BYTES, 0);
    }

    /** Private, anonymous and writable. */
    private static long map(long address, int flags) {
        return Libc.call(Libc.function("mmap"), address, 2 * PAGE_BYTES, 3, 0x22 | flags, -1, 0);
    }

    private static SegmentRegion filled(int value) {
        return new SegmentRegion(Arena.ofAuto().allocate(4096).fill((byte) value));
    }

    /** Returns the error, or nothing, once the write has ended. */
    private String write(int from, int to, SegmentRegion source, long address, long key) {
        List<String> errors = new ArrayList<>();
        RemoteMemory.Completion note = (_, _, error) -> errors.add(error == null ? "" : error);
        until("room", () -> memory(from, to).write(source, 0, 4096, address, key, note) == 4096);
        until("the completion", () -> !errors.isEmpty());
        return errors.getFirst();
    }

    private RemoteMemory memory(int rank, int peer) {
        return ranks.get(rank).lane(peer).remoteMemory().orElseThrow();
    }
}
