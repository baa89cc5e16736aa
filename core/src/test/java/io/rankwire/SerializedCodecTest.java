package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The application's classes lie in a child of the library's loader, as on Spark's executors. */
@Timeout(60)
class SerializedCodecTest {
    private static final ObjectInputFilter ALL = ObjectInputFilter.Config.createFilter("*");
    private static final String SOURCE = """
            package app;

            import java.io.Serializable;
            import java.lang.reflect.*;
            import java.util.*;
            import java.util.function.Supplier;

            public class Samples implements Supplier<List<Object>> {
                public record Point(int x) implements Serializable {}

                public interface Open {}

                interface Hidden {}

                record Name(String text) implements InvocationHandler, Serializable {
                    public Object invoke(Object proxy, Method method, Object[] arguments) {
                        return text;
                    }
                }

                public List<Object> get() {
                    return new ArrayList<>(List.of(new Point(7), new Point[0], proxy(Open.class), proxy(Hidden.class)));
                }

                static Object proxy(Class<?> type) {
                    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Name("a proxy"));
                }
            }
            """;

    private static URLClassLoader child;
    private static List<?> samples;

    @BeforeAll
    static void compile(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Samples.java"), SOURCE);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", folder + "", source + ""))
                .isZero();
        child = new URLClassLoader(new URL[] {folder.toUri().toURL()}, SerializedCodecTest.class.getClassLoader());
        var maker =
                (Supplier<?>) child.loadClass("app.Samples").getConstructor().newInstance();
        samples = (List<?>) maker.get();
    }

    @AfterAll
    static void closeLoader() throws IOException {
        child.close();
    }

    @Test
    void theLoaderOfTheTypeIsAsked() {
        Object point = samples.getFirst();
        assertThat(echo(point.getClass(), point)).isEqualTo(point);
    }

    @Test
    void theReceiversContextLoaderIsAskedAlsoForArraysAndProxies() {
        Codec<Object> codec = Codec.serialized(Object.class, ALL);
        Rankwire.run(1, world -> {
            world.send(samples, codec, 0, 0);
            assertSameClasses(inChild(() -> world.recv(codec, 0, 0).value()));
        });
    }

    @Test
    void theContextLoaderOfTheCodecsMakerIsAsked() {
        Codec<Object> codec = inChild(() -> Codec.serialized(Object.class, ALL));
        Rankwire.run(
                2, world -> assertSameClasses(world.allGather(samples, codec).get(1 - world.rank())));
    }

    @Test
    void aClassThatNoLoaderKnowsIsNamed() {
        assertRefused(
                samples.getFirst(), Codec.serialized(Object.class, ALL), "class app.Samples$Point is known neither");
    }

    @Test
    void aRefusalNamesTheClassOrTheLimit() {
        var onlyJdk = ObjectInputFilter.Config.createFilter("java.base/*");
        assertRefused(
                samples, inChild(() -> Codec.serialized(Object.class, onlyJdk)), "refuses class app.Samples$Point");
        var shallow = ObjectInputFilter.Config.createFilter("maxdepth=1;*");
        var nested = new ArrayList<>(List.of(new ArrayList<>(List.of(new ArrayList<>()))));
        assertRefused(nested, Codec.serialized(Object.class, shallow), "a limit of the codec's filter");
    }

    private static void assertRefused(Object value, Codec<Object> codec, String reason) {
        Rankwire.run(1, world -> {
            world.send(value, codec, 0, 0);
            assertThatThrownBy(() -> world.recv(codec, 0, 0))
                    .isInstanceOf(RankwireException.class)
                    .hasMessageContaining(reason);
        });
    }

    private static void assertSameClasses(Object received) {
        List<?> copies = (List<?>) received;
        assertThat(copies.getFirst()).isEqualTo(samples.getFirst());
        assertThat(copies.getLast()).hasToString("a proxy");
        for (int i = 0; i < samples.size(); i++) assertThat(copies.get(i)).hasSameClassAs(samples.get(i));
    }

    private static <T> Object echo(Class<T> type, Object value) {
        Object[] received = new Object[1];
        Rankwire.run(1, world -> {
            world.send(type.cast(value), Codec.serialized(type, ALL), 0, 0);
            received[0] = world.recv(Codec.serialized(type, ALL), 0, 0).value();
        });
        return received[0];
    }

    private static <T> T inChild(Supplier<T> work) {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(child);
        try {
            return work.get();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
