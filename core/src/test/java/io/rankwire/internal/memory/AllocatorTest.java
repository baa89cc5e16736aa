package io.rankwire.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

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
}
