package io.rankwire.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.os.ProcessMemory;
import io.rankwire.spi.RemoteMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CopyGateTest {
    @Test
    void aPeerThatIsShutOutCopiesNothing() {
        try (Arena arena = Arena.ofConfined()) {
            var gate = new CopyGate(arena.allocate(ValueLayout.JAVA_LONG).address());
            MemorySegment target = arena.allocateFrom(ValueLayout.JAVA_LONG, 1);
            MemorySegment source = arena.allocateFrom(ValueLayout.JAVA_LONG, 2);
            RemoteMemory memory = SingleCopy.probe(ProcessMemory.ownId(), target.address(), 1, gate)
                    .orElseThrow();
            assertThat(memory.write(new SegmentRegion(source), 0, 8, target.address(), 0, (_, _, _) -> {}))
                    .isEqualTo(8);
            gate.shut();
            source.set(ValueLayout.JAVA_LONG, 0, 3);
            assertThat(memory.write(new SegmentRegion(source), 0, 8, target.address(), 0, (_, _, _) -> {}))
                    .isZero();
            assertThat(target.get(ValueLayout.JAVA_LONG, 0)).isEqualTo(2);
        }
    }

    @Test
    void aCopierThatHasDiedHoldsNobodyUp() throws IOException, InterruptedException {
        try (Arena arena = Arena.ofConfined()) {
            var gate = new CopyGate(arena.allocate(ValueLayout.JAVA_LONG).address());
            Process copier = new ProcessBuilder("true").start();
            assertThat(gate.enter((int) copier.pid())).isTrue();
            copier.waitFor();
            gate.shut();
            assertThat(gate.enter(ProcessMemory.ownId())).isFalse();
        }
    }

    @Test
    void shuttingWaitsForTheCopyThatIsUnderWay() throws InterruptedException {
        try (Arena arena = Arena.ofConfined()) {
            var gate = new CopyGate(arena.allocate(ValueLayout.JAVA_LONG).address());
            assertThat(gate.enter(ProcessMemory.ownId())).isTrue();
            Thread owner = Thread.ofPlatform().start(gate::shut);
            assertThat(owner.join(Duration.ofSeconds(6)))
                    .as("even past its warning")
                    .isFalse();
            gate.leave(ProcessMemory.ownId());
            owner.join();
            assertThat(gate.enter(ProcessMemory.ownId())).isFalse();
        }
    }
}
