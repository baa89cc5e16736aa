package io.rankwire.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Blocks;
import io.rankwire.CollectiveMismatchException;
import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedFileTest {
    @TempDir
    Path folder;

    private Path path;

    @BeforeEach
    void choosePath() {
        path = folder.resolve("a file");
    }

    @Test
    void aCreatedFileAppearsOnlyAtCommitWithItsPartsInRankOrder() throws IOException {
        Files.writeString(path, "earlier");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
        Files.writeString(folder.resolve(".a file.rankwire-0123456789abcdef"), "a killed job's");
        Rankwire.run(3, world -> {
            try (SharedFile file = SharedFile.create(world, path)) {
                assertThat(file.append(text("r".repeat(world.rank())))).isEqualTo(world.rank() / 2);
                assertThat(file.append(text("" + world.rank()))).isEqualTo(3 + world.rank());
                assertThat(path).hasContent("earlier");
                file.commit();
                assertThat(path).hasContent("rrr012");
                assertThatIllegalStateException().isThrownBy(file::size);
            }
        });
        assertThat(Files.getPosixFilePermissions(path)).isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertOnlyTheFileIsLeft();
    }

    @Test
    void aLinkIsFollowedAndWhatIsNoFileIsRefused() throws IOException {
        Path target = Files.writeString(folder.resolve("x".repeat(255)), "earlier");
        Files.createSymbolicLink(path, target);
        Rankwire.run(2, world -> {
            try (SharedFile file = SharedFile.create(world, path)) {
                file.append(text("new"));
                file.commit();
            }
            assertThatThrownBy(() -> SharedFile.create(world, folder)).hasMessageContaining("not a regular file");
            assertThatThrownBy(() -> SharedFile.open(world, folder)).hasMessageContaining("not a regular file");
        });
        assertThat(path).isSymbolicLink();
        assertThat(target).hasContent("newnew");
    }

    @Test
    void aLinkToAFileThatDoesNotExistYetIsFollowed() throws IOException {
        Files.createDirectory(folder.resolve("scratch"));
        Files.createSymbolicLink(path, Path.of("scratch", "state"));
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        Rankwire.run(2, world -> {
            try (SharedFile file = SharedFile.create(world, path)) {
                file.append(text("new"));
                file.commit();
            }
            assertThatThrownBy(() -> SharedFile.create(world, loop)).hasMessageContaining("its links form a loop");
        });
        assertThat(path).isSymbolicLink();
        assertThat(folder.resolve("scratch/state")).hasContent("newnew");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriteThatEndsInAnErrorPreventsTheCommit() throws IOException {
        Files.writeString(path, "earlier");
        Rankwire.run(1, world -> {
            try (SharedFile file = SharedFile.create(world, path);
                    FileChannel source = FileChannel.open(folder.resolve("source"), CREATE, READ, WRITE)) {
                Span gone = Span.of(source.map(FileChannel.MapMode.READ_WRITE, 0, 8192, Arena.ofAuto()), DataType.BYTE);
                source.truncate(0);
                assertThatThrownBy(file.writeAsync(0, gone)::join).hasRootCauseInstanceOf(InternalError.class);
                assertThatThrownBy(file::commit).hasMessageContaining("an earlier write has failed");
            }
        });
        assertThat(path).hasContent("earlier");
    }

    /** The ranks take the file's pieces at random, in any order, and leave some alone. */
    @ParameterizedTest
    @CsvSource({"1, 9000, 100", "3, 13000000, 20000", "5, 3000000, 600000", "16, 200000, 40", "2, 20000000, 9000000"})
    void collectiveCallsMoveExactlyTheirPieces(int ranks, int size, int longest) throws IOException {
        var random = new Random(size);
        byte[] before = new byte[size];
        random.nextBytes(before);
        byte[] after = before.clone();
        List<List<int[]>> pieces =
                Stream.<List<int[]>>generate(ArrayList::new).limit(ranks).toList();
        for (int at = 0, length; at < size; at += length) {
            length = Math.min(size - at, random.nextInt(random.nextBoolean() ? 30 : longest));
            int owner = random.nextInt(ranks + 1);
            if (owner == ranks) continue;
            pieces.get(owner).add(new int[] {at, length});
            for (int i = at; i < at + length; i++) after[i] ^= (byte) (owner + 1);
        }
        for (List<int[]> own : pieces) own.add(new int[2]);
        Collections.shuffle(pieces.getLast(), random);
        Files.write(path, before);
        Rankwire.run(ranks, world -> {
            List<int[]> own = pieces.get(world.rank());
            Blocks blocks = Blocks.at(
                    own.stream().mapToLong(piece -> piece[0]).toArray(),
                    own.stream().mapToLong(piece -> piece[1]).toArray());
            byte[] data = new byte[own.stream().mapToInt(piece -> piece[1]).sum()];
            try (SharedFile file = SharedFile.open(world, path, READ, WRITE)) {
                file.readAll(blocks, Span.of(data));
                byte[] alone = new byte[data.length];
                file.read(blocks, Span.of(alone));
                assertThat(Arrays.mismatch(data, alone)).isNegative();
                for (int i = 0; i < data.length; i++) data[i] ^= (byte) (world.rank() + 1);
                CompletableFuture<Void> written = file.writeAllAsync(blocks, Span.of(data));
                file.sync();
                written.join();
                byte[] head = new byte[5000];
                file.readAll(0, Span.of(head));
                assertThat(head).isEqualTo(Arrays.copyOf(after, head.length));
            }
        });
        assertThat(Arrays.mismatch(Files.readAllBytes(path), after)).isNegative();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void manyShortPiecesBecomeFewWrites() throws IOException {
        int count = 10_000;
        Rankwire.run(4, world -> {
            long[] indices =
                    LongStream.range(0, count).map(i -> 4 * i + world.rank()).toArray();
            Blocks pieces = Blocks.at(
                    Arrays.stream(indices).map(i -> 8 * i).toArray(),
                    LongStream.generate(() -> 8).limit(count).toArray());
            try (SharedFile file = SharedFile.open(world, path, WRITE, CREATE)) {
                long before = writesOfThisThread();
                file.writeAll(pieces, Span.of(indices));
                assertThat(world.allReduce(writesOfThisThread() - before, Op.SUM))
                        .isBetween(1L, 100L);
            }
        });
        long[] all = new long[4 * count];
        ByteBuffer.wrap(Files.readAllBytes(path))
                .order(ByteOrder.nativeOrder())
                .asLongBuffer()
                .get(all);
        assertThat(all).isEqualTo(LongStream.range(0, all.length).toArray());
    }

    @Test
    void everyKindOfSpanGoesAtAnyOffset() {
        long far = 5L << 30;
        Rankwire.run(2, world -> {
            try (SharedFile file = SharedFile.create(world, path);
                    Arena arena = Arena.ofConfined()) {
                long base = far * world.rank();
                double[] matrix = new Random(1).doubles(600_000).toArray();
                file.writeAsync(base, Span.of(matrix).strided(200_000, 1, 3)).join();
                Span column = Span.of(arena.allocate(8 * 200_000, 8), DataType.DOUBLE);
                file.read(base, column);
                assertThat(column.segment()
                                .asByteBuffer()
                                .order(ByteOrder.nativeOrder())
                                .getDouble(8 * 199_999))
                        .isEqualTo(matrix[3 * 199_999]);
                assertThatThrownBy(() -> file.readAsync(base, column).join()).hasMessageContaining("confined");

                file.writeAll(base, Span.of(new boolean[] {true, false, true}));
                boolean[] flags = new boolean[3];
                file.readAsync(far - base, Span.of(flags)).join();
                assertThat(flags).containsExactly(true, false, true);
                file.setSize(2);
                file.setSize(4);
                byte[] left = new byte[(int) file.size()];
                file.readAll(0, Span.of(left));
                assertThat(left).containsExactly(1, 0, 0, 0);
            }
        });
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void oneRanksFailureIsEveryRanks() throws IOException {
        Files.writeString(path, "0123456789");
        Rankwire.run(3, world -> {
            String host = "(host " + world.job().hostName() + ")";
            assertThatThrownBy(() -> SharedFile.open(world, folder.resolve("absent")))
                    .isInstanceOf(NoSuchFileException.class)
                    .hasMessageContaining("absent: SharedFile.open failed on rank 0 " + host + ": no such file");
            assertThatThrownBy(() -> SharedFile.create(world, folder.resolve("absent/file")))
                    .isInstanceOf(NoSuchFileException.class);
            assertThatThrownBy(() -> SharedFile.open(world, path, WRITE, CREATE_NEW))
                    .isInstanceOf(FileAlreadyExistsException.class);
            assertThatThrownBy(() -> SharedFile.create(world, folder.resolve("part" + world.rank())))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("the same path");
            try (SharedFile file = SharedFile.open(world, path)) {
                Span four = Span.of(new byte[4]);
                assertThatThrownBy(() -> file.read(7, four)).isInstanceOf(EOFException.class);
                assertThatThrownBy(() -> file.readAll(4L * world.rank(), four))
                        .isInstanceOf(EOFException.class)
                        .hasMessageContaining("the file has 10 bytes");
                assertThatThrownBy(file.readAsync(7, four)::join).hasMessageContaining("SharedFile.readAsync failed");
                Blocks pastTheEnd = Blocks.at(new long[] {7}, new long[] {4});
                assertThatThrownBy(file.readAllAsync(pastTheEnd, four)::join)
                        .hasMessageContaining("SharedFile.readAllAsync failed");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> file.readAll(Blocks.of(world.rank() == 1 ? 1 : 4), four))
                        .withMessageContaining("in bytes");
                assertThatIllegalStateException().isThrownBy(() -> file.write(0, four));
                assertThatThrownBy(() -> {
                            if (world.rank() == 2) file.sync();
                            else file.readAll(0, four);
                        })
                        .hasMessageContaining("rank 2 called SharedFile.sync, rank 0 called SharedFile.readAll");
                file.readAll(6, four);
            }
        });
        assertOnlyTheFileIsLeft();
    }

    @Test
    void aWriteThatFailedUnseenFailsTheCommit() throws IOException {
        Files.writeString(path, "earlier");
        Rankwire.run(2, world -> {
            try (SharedFile file = SharedFile.create(world, path);
                    Arena arena = Arena.ofConfined()) {
                if (world.rank() == 1) {
                    var _ = file.writeAsync(0, Span.of(arena.allocate(8), DataType.BYTE));
                }
                assertThatThrownBy(file::commit).hasMessageContainingAll("commit failed on rank 1", "confined");
            }
        });
        assertThat(path).hasContent("earlier");
        assertOnlyTheFileIsLeft();
    }

    @Test
    void aRankThatLeavesEarlyHoldsUpNobody() throws IOException {
        Files.writeString(path, "earlier");
        Rankwire.run(3, world -> {
            try (SharedFile file = SharedFile.create(world, path)) {
                file.append(text("new"));
                if (world.rank() != 1)
                    assertThatThrownBy(file::commit).hasMessageMatching(".*rank 1 \\(host .*\\) has closed the file");
            }
            world.barrier();
            try (SharedFile file = SharedFile.create(world, path)) {
                world.barrier();
                if (world.rank() == 1) world.job().close();
                else
                    assertThatThrownBy(file::commit)
                            .isInstanceOfSatisfying(
                                    RankFailedException.class,
                                    lost -> assertThat(lost.ranks()).containsExactly(1))
                            .hasMessageContaining("SharedFile.commit failed on host")
                            .hasMessageNotContaining("allReduce");
            }
        });
        assertThat(path).hasContent("earlier");
        assertOnlyTheFileIsLeft();
    }

    private void assertOnlyTheFileIsLeft() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).containsExactly(path);
        }
    }

    private static long writesOfThisThread() throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/proc/thread-self/io")).replaceAll("(?s).*syscw: (\\d+).*", "$1"));
    }

    private static Span text(String text) {
        return Span.of(text.getBytes(UTF_8));
    }
}
