package io.rankwire.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What core assumes of the JDK beyond its specification. */
class JdkAssumptionsTest {
    /** The JDK does not say whether a scope can be closed, so its class has to tell. */
    @Test
    @SuppressWarnings("restricted")
    void onlyASharedArenasMemoryIsTakenForCloseable() {
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            MemorySegment memory = shared.allocate(8);
            MemorySegment lasting = Arena.ofAuto().allocate(8);
            for (MemorySegment closeable :
                    List.of(memory, MemorySegment.ofBuffer(memory.asByteBuffer()), lasting.reinterpret(shared, null))) {
                assertThat(new SegmentRegion(closeable).closeable()).isTrue();
                assertThat(new SegmentRegion(closeable).address()).isZero();
            }
            for (MemorySegment other : List.of(
                    lasting,
                    Arena.global().allocate(8),
                    confined.allocate(8),
                    MemorySegment.ofBuffer(ByteBuffer.allocateDirect(8)))) {
                assertThat(new SegmentRegion(other).closeable()).isFalse();
                assertThat(new SegmentRegion(other).confined())
                        .isEqualTo(other.scope().equals(confined.scope()));
            }
        }
    }

    /** It runs with the JDK's package opened, and without. */
    @Test
    void theProbeAgreesWithTheJvmsFlags() {
        boolean opened = Object.class
                .getModule()
                .isExported("jdk.internal.misc", getClass().getModule());
        assertThat(Intrinsics.probe() == null).as(Intrinsics.probe()).isEqualTo(opened);
        assertThat(Raw.describe()).contains(opened ? "intrinsics" : "--add-opens");
    }
}
