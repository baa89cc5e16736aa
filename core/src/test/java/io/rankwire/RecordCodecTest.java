package io.rankwire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"}) // The codec reads the components.
class RecordCodecTest {
    enum Colour {
        RED,
        GREEN {}
    }

    private record Plain(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    record Boxed(Boolean z, Byte b, Short s, Character c, Integer i, Long l, Float f, Double d) {}

    record Pair<A, B>(A first, B second) {}

    sealed interface Tree<T> {}

    record Leaf<T>(T value) implements Tree<T> {}

    record Fork<T>(List<? extends Tree<T>> children) implements Tree<T> {}

    record Bare<T>() implements Tree<T> {}

    record All(
            Plain plain,
            Boxed boxed,
            String[] texts,
            Colour colour,
            boolean[] flags,
            long[][] rows,
            Set<String> set,
            Map<Colour, List<Pair<String, char[]>>> map,
            Tree<Integer> tree) {}

    record Chain(int value, Chain next) {
        Chain {
            if (value < 0) throw new IllegalArgumentException("a negative link");
        }
    }

    record Nest(List<Nest> inner) {}

    @Test
    void everyKindOfComponentArrivesAsItWasSent() {
        All empty = new All(
                null,
                new Boxed(null, null, null, null, null, null, null, null),
                null,
                null,
                null,
                null,
                null,
                null,
                null);
        Rankwire.run(1, world -> {
            for (All sent : List.of(sample(3), sample(100_000), empty)) {
                All got = copy(world, sent, Codec.record(All.class));
                assertThat(got)
                        .usingRecursiveComparison()
                        .ignoringFields("rows", "plain")
                        .isEqualTo(sent);
                assertThat(got.plain).isEqualTo(sent.plain);
                assertThat(Arrays.deepEquals(got.rows, sent.rows)).isTrue();
            }
            assertThat(copy(world, sample(1), Codec.record(All.class)).set).containsExactly("b", "a");
            assertThat(copy(world, Arrays.asList(1.5, null), Codec.listOf(Codec.DOUBLE)))
                    .containsExactly(1.5, null);
            assertThat(copy(world, 'é', Codec.CHAR)).isEqualTo('é');
            Codec<URI> own =
                    Codec.of(uri -> uri.toString().getBytes(UTF_8), bytes -> URI.create(new String(bytes, UTF_8)));
            URI key = URI.create("urn:key");
            assertThat(copy(world, Map.of(key, List.of(new int[] {7})), Codec.mapOf(own, Codec.listOf(Codec.INTS)))
                            .get(key))
                    .containsExactly(new int[] {7});
        });
    }

    @Test
    void aTypeWithoutAFormatIsRefusedByName() {
        record Sorted(SortedMap<String, Long> counts) {}
        record Anything(List<?> things) {}
        record Growing<T>(Growing<Pair<T, T>> next) {}
        record Seed(Growing<String> start) {}
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.record(Sorted.class))
                .withMessageContaining("Sorted.counts has the type java.util.SortedMap");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.record(Anything.class))
                .withMessageContaining("Anything.things");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.record(Pair.class))
                .withMessageContaining("Pair.first");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.record(Seed.class))
                .withMessageContaining("without end");
    }

    @Test
    void depthAndSizeHaveLimits() {
        Rankwire.run(1, world -> {
            Chain chain = null;
            for (int i = 0; i < 1000; i++) chain = new Chain(i, chain);
            assertThat(copy(world, chain, Codec.record(Chain.class)).next.value).isEqualTo(998);
            var tooDeep = new Chain(0, chain);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.send(tooDeep, Codec.record(Chain.class), 0, 0))
                    .withMessageContaining("more than 1000 deep");
            var loop = new Nest(new ArrayList<>());
            loop.inner.add(loop);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.send(loop, Codec.record(Nest.class), 0, 0))
                    .withMessageContaining("holds itself");
            List<String> huge = Collections.nCopies(Integer.MAX_VALUE, "x".repeat(1000));
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () -> world.send(huge, Codec.listOf(Codec.STRING).withLimit(1 << 20), 0, 0))
                    .withMessageContaining("limit of 1048576");
        });
    }

    @Test
    void ranksWhoseDefinitionsDifferAreToldSo(@TempDir Path folder) throws Exception {
        List<String> components = List.of("int x, int y", "int y, int x");
        try (URLClassLoader first = loaderOf(folder.resolve("a"), components.get(0));
                URLClassLoader second = loaderOf(folder.resolve("b"), components.get(1))) {
            Rankwire.run(2, world -> {
                Class<?> type = (world.rank() == 0 ? first : second).loadClass("app.Point");
                exchange(world, type, "Point(" + components.get(world.rank()) + ")");
            });
        }
    }

    private static <T> void exchange(Communicator world, Class<T> type, String definition) throws Exception {
        Codec<T> codec = Codec.record(type);
        T point = type.getConstructor(int.class, int.class).newInstance(1, 2);
        assertThat(copy(world, point, codec)).isEqualTo(point);
        assertThatThrownBy(() -> world.allGather(point, codec))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll(
                        "allGather #1 on world", "Point(int y, int x), rank 0 one of Point(int x, int y)");
        world.send(point, codec, 1 - world.rank(), 5);
        assertThatThrownBy(() -> world.recv(codec, 1 - world.rank(), 5))
                .hasMessageContainingAll("recv on world", "definitions differ", definition);
        world.barrier();
    }

    @Test
    void damagedBytesGiveAValueOrAnExceptionAndTakeLittleMemory() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Rankwire.run(1, world -> {
            Codec<All> codec = Codec.record(All.class);
            world.send(sample(3), codec, 0, 0);
            byte[] good = world.recv(Codec.BYTES, 0, 0).value();
            var random = new Random(17);
            int refused = 0;
            for (int trial = 0; trial < 5000; trial++) {
                byte[] bad = Arrays.copyOf(good, trial % 5 == 0 ? random.nextInt(good.length) : good.length);
                for (int hits = trial % 5; hits > 0; hits--) {
                    int at = 8 + random.nextInt(bad.length - 8);
                    Arrays.fill(bad, at, Math.min(bad.length, at + 1 + random.nextInt(4)), (byte) random.nextInt());
                }
                world.send(bad, Codec.BYTES, 0, 0);
                long before = threads.getCurrentThreadAllocatedBytes();
                try {
                    world.recv(codec, 0, 0);
                    assertThat(bad).hasSameSizeAs(good);
                } catch (RankwireException e) {
                    assertThat(e).hasMessageMatching(".*(it is damaged|definitions differ|are equal here).*");
                    refused++;
                }
                if (trial > 100)
                    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                            .isLessThan(2 << 20);
            }
            assertThat(refused).isBetween(1000, 4999);
        });
    }

    @Test
    void bytesCannotOutwitTheLimitsOrAConstructor() {
        Rankwire.run(1, world -> {
            // Each level is a record, and a list that claims one element or 2,048.
            for (byte[] level : List.of(new byte[] {1, 2}, new byte[] {1, (byte) 0x81, 0x10})) {
                world.send(new Nest(null), Codec.record(Nest.class), 0, 0);
                byte[] bytes = Arrays.copyOf(world.recv(Codec.BYTES, 0, 0).value(), 8 + 3000 * level.length);
                for (int at = 8; at < bytes.length; at++) bytes[at] = level[(at - 8) % level.length];
                world.send(bytes, Codec.BYTES, 0, 0);
                assertThatThrownBy(() -> world.recv(Codec.record(Nest.class), 0, 0))
                        .hasMessageContaining(level.length == 2 ? "more than 1000 deep" : "claims 2048 elements");
            }
            world.send(new Chain(0, null), Codec.record(Chain.class), 0, 0);
            byte[] bytes = world.recv(Codec.BYTES, 0, 0).value();
            Arrays.fill(bytes, 9, 13, (byte) -1);
            world.send(bytes, Codec.BYTES, 0, 0);
            assertThatThrownBy(() -> world.recv(Codec.record(Chain.class), 0, 0))
                    .hasMessageContainingAll("the constructor of Chain threw", "a negative link");
        });
    }

    private static All sample(int length) {
        Map<Colour, List<Pair<String, char[]>>> map = new HashMap<>();
        map.put(Colour.GREEN, Arrays.asList(new Pair<>("", new char[] {'€'}), null));
        map.put(Colour.RED, null);
        var set = new TreeSet<String>(Collections.reverseOrder());
        set.addAll(List.of("a", "b"));
        return new All(
                new Plain(true, (byte) -1, (short) -2, '€', Integer.MIN_VALUE, Long.MAX_VALUE, -0f, Double.NaN),
                new Boxed(false, (byte) 1, (short) 2, 'c', 3, 4L, 5f, 6.0),
                new String[] {"ÿ".repeat(length), null, "😀".repeat(length), "half a pair: " + (char) 0xD83D},
                Colour.GREEN,
                new boolean[] {true, false},
                new long[][] {LongStream.range(0, length).toArray(), null, {}},
                set,
                map,
                new Fork<>(List.of(new Leaf<>(1), new Fork<>(List.of(new Bare<Integer>())))));
    }

    private static <T> T copy(Communicator world, T value, Codec<T> codec) {
        Request sent = world.sendAsync(value, codec, world.rank(), 0);
        T got = world.recv(codec, world.rank(), 0).value();
        sent.await();
        return got;
    }

    private static URLClassLoader loaderOf(Path folder, String components) throws IOException {
        Path source = Files.writeString(
                Files.createDirectories(folder).resolve("Point.java"),
                "package app; public record Point(" + components + ") {}");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                folder.toString(),
                                "-d",
                                folder.toString(),
                                source.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, RecordCodecTest.class.getClassLoader());
    }
}
