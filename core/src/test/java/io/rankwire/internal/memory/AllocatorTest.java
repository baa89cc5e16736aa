package io.rankwire.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class AllocatorTest {
    @Test
    void piecesAreZeroedAlignedAndApart() {
        var random = new SplittableRandom(1);
        MemorySegment zeros = MemorySegment.ofArray(new byte[2 << 20]);
        List<MemorySegment> pieces = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            long bytes = random.nextLong(1L << (10 + i % 12));
            MemorySegment piece = Allocator.allocate(bytes).asSlice(0, bytes);
            assertThat(piece.address() % (bytes >= 4096 ? 4096 : 64)).isZero();
            assertThat(piece.mismatch(zeros.asSlice(0, bytes))).isEqualTo(-1);
            assertThat(pieces)
                    .noneMatch(other -> other.asOverlappingSlice(piece).isPresent());
            pieces.add(piece.fill((byte) 1));
        }
    }

    @Test
    void memoryThatIsOutOfReachDoesNotPileUp() {
        NativePressure.collect(); // The allowance grows with the heap, which holds other tests' garbage.
        long before = NativePressure.held();
        MemorySegment kept = Allocator.allocate(16 << 20).fill((byte) 7);
        for (int i = 0; i < 100; i++) {
            assertThat(Allocator.owns(Allocator.allocate(16 << 20).scope())).isTrue();
        }
        assertThat(NativePressure.held() - before).isLessThan(800L << 20);
        assertThat(kept.toArray(ValueLayout.JAVA_BYTE)).endsWith(7);
        assertThat(Allocator.owns(Arena.ofAuto().scope())).isFalse();
    }

    @Test
    void aFailureSaysHowMuchWasWanted() {
        assertThatThrownBy(() -> Allocator.allocate(1_000_000_000_000_001L))
                .isInstanceOf(OutOfMemoryError.class)
                .hasMessageContaining("1000000000000001 bytes");
    }
}
