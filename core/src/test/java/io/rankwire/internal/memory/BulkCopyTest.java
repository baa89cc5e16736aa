package io.rankwire.internal.memory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.os.BulkCopy;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Long copies out of a region, in a JVM that has made enough of them to hand them to the C library. */
@EnabledOnOs(OS.LINUX)
class BulkCopyTest {
    private static final int BYTES = 64 << 10;

    @BeforeAll
    static void copyMuch() {
        BulkCopy.pays(1L << 40);
        assertThat(BulkCopy.pays(BYTES)).isTrue();
    }

    static List<Region> regions() {
        return List.of(
                new ArrayRegion(new byte[BYTES], 1),
                new ArrayRegion(new short[BYTES / 2], 2),
                new ArrayRegion(new char[BYTES / 2], 2),
                new ArrayRegion(new int[BYTES / 4], 4),
                new ArrayRegion(new float[BYTES / 4], 4),
                new ArrayRegion(new long[BYTES / 8], 8),
                new ArrayRegion(new double[BYTES / 8], 8),
                new SegmentRegion(Allocator.allocate(BYTES)));
    }

    @ParameterizedTest
    @MethodSource("regions")
    void aRangeIsCopiedAndNothingBesideIt(Region region) {
        var random = new SplittableRandom(1);
        byte[] pattern = new byte[BYTES];
        random.nextBytes(pattern);
        MemorySegment target = Allocator.allocate(BYTES).copyFrom(MemorySegment.ofArray(pattern));
        region.copyFrom(0, target.address(), BYTES);
        for (int trial = 0; trial < 2000; trial++) {
            int from = random.nextInt(BYTES / 2);
            int bytes = trial % 10 == 0 ? BYTES - from : random.nextInt(BYTES - from);
            byte[] expected = new byte[BYTES];
            System.arraycopy(pattern, from, expected, from, bytes);
            region.copyTo(from, target.fill((byte) 0).address() + from, bytes);
            assertThat(target.mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
        }
    }

    /** Some distances between source and target are left to the JVM. */
    @ParameterizedTest
    @MethodSource("regions")
    void aRangeIsCopiedToEveryPlaceInAPage(Region region) {
        byte[] pattern = new byte[8192];
        new SplittableRandom(2).nextBytes(pattern);
        MemorySegment expected = MemorySegment.ofArray(pattern);
        MemorySegment target = Allocator.allocate(pattern.length + 4096).copyFrom(expected);
        region.copyFrom(0, target.address(), pattern.length);
        for (int place = 0; place < 4096; place++) {
            region.copyTo(0, target.fill((byte) 0).address() + place, pattern.length);
            assertThat(target.asSlice(place, pattern.length).mismatch(expected)).isEqualTo(-1);
        }
    }

    @Test
    void aRangeOutsideTheArrayIsRefused() {
        var region = new ArrayRegion(new int[BYTES / 4], 4);
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(2 * BYTES).address();
            for (long[] range : new long[][] {{-8, BYTES}, {BYTES, BYTES}, {8, BYTES}, {0, BYTES + 1}}) {
                assertThatIndexOutOfBoundsException().isThrownBy(() -> region.copyTo(range[0], address, range[1]));
            }
        }
    }

    @Test
    void aFileThatShrankDoesNotEndTheJvm(@TempDir Path folder) throws IOException {
        try (var file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE);
                var pool = new BufferPool()) {
            Region mapped = new SegmentRegion(file.map(MapMode.READ_WRITE, 0, BYTES, Arena.ofAuto()));
            Region plain = new SegmentRegion(Allocator.allocate(BYTES));
            file.truncate(0);
            assertThatThrownBy(() -> copyAndPause(mapped, plain, pool)).isInstanceOf(InternalError.class);
            assertThatThrownBy(() -> copyAndPause(plain, mapped, pool)).isInstanceOf(InternalError.class);
        }
    }

    /** The JVM may put its error off until the thread next comes back from the kernel. */
    private static void copyAndPause(Region from, Region to, BufferPool pool) throws InterruptedException {
        Regions.copy(from, 0, to, 0, BYTES, pool);
        Thread.sleep(1);
    }

    @Test
    void repeatedOffsetsComeToNeedNoNewSegments() {
        var tails = new Tails(MemorySegment.ofArray(new long[2 << 20]));
        MemorySegment[] last = new MemorySegment[512];
        for (int call = 0; call < 8; call++) {
            for (int piece = 0; piece < last.length; piece++) last[piece] = tails.from(piece << 15);
        }
        for (int piece = 0; piece < last.length; piece++) {
            assertThat(tails.from(piece << 15)).isSameAs(last[piece]);
        }
    }
}
