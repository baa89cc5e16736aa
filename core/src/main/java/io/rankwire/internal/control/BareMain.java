package io.rankwire.internal.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Calls a main method so that it is the outermost frame of its stack, as under {@code mpirun java}. Programs for Open MPI's
 * binding learn their own name from that frame.
 *
 * <p>A stack trace leaves out hidden classes and method handles, so a thread made of those takes over as the main thread. No
 * cache can hold a hidden class, and so only such programs pay for it.
 */
final class BareMain {
    private BareMain() {}

    /** Whether the class itself uses Open MPI's dialect, which is the one whose exception is checked. */
    static boolean isWantedBy(Class<?> program) {
        try {
            return new String(fileOf(program), ISO_8859_1).contains("mpi/MPI")
                    && !RuntimeException.class.isAssignableFrom(
                            Class.forName("mpi.MPIException", false, program.getClassLoader()));
        } catch (IOException | URISyntaxException | ClassNotFoundException notSuchAProgram) {
            return false;
        }
    }

    /** Returns or throws as the method does. The constructor is for one that is not static. */
    static void call(Method main, @Nullable Constructor<?> constructor, String[] args) throws Throwable {
        var failure = new AtomicReference<@Nullable Throwable>();
        Thread thread = MethodHandles.lookup()
                .defineHiddenClass(fileOf(Runner.class), true)
                .lookupClass()
                .asSubclass(Thread.class)
                .getDeclaredConstructor(MethodHandle.class, String[].class, AtomicReference.class)
                .newInstance(handleOf(main, constructor), args, failure);
        Thread self = Thread.currentThread();
        String name = self.getName();
        thread.setName(name);
        thread.setUncaughtExceptionHandler(self.getUncaughtExceptionHandler());
        self.setName("rankwire-starter");
        thread.start();
        while (thread.isAlive()) {
            Daemons.join(thread, 0);
            if (Thread.interrupted()) thread.interrupt();
        }
        self.setName(name);
        Throwable thrown = failure.get();
        if (thrown != null) throw thrown;
    }

    private static MethodHandle handleOf(Method main, @Nullable Constructor<?> constructor)
            throws IllegalAccessException {
        main.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflect(main).asFixedArity();
        if (constructor != null) {
            constructor.setAccessible(true);
            MethodHandle instance = MethodHandles.lookup().unreflectConstructor(constructor);
            handle = MethodHandles.collectArguments(
                    handle.asType(handle.type().changeParameterType(0, constructor.getDeclaringClass())), 0, instance);
        }
        return main.getParameterCount() == 0 ? MethodHandles.dropArguments(handle, 0, String[].class) : handle;
    }

    /** Straight from the class's folder or jar: a class loader would search all the JDK's modules first. */
    private static byte[] fileOf(Class<?> type) throws IOException, URISyntaxException {
        String name = type.getName().replace('.', '/').concat(".class");
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null
                || source.getLocation() == null
                || !source.getLocation().getProtocol().equals("file")) throw new IOException(name);
        var place = new File(source.getLocation().toURI().getPath());
        if (place.isDirectory()) {
            try (InputStream in = new FileInputStream(new File(place, name))) {
                return in.readAllBytes();
            }
        }
        try (var jar = new ZipFile(place)) {
            ZipEntry entry = jar.getEntry(name);
            if (entry == null) throw new IOException(name);
            return jar.getInputStream(entry).readAllBytes();
        }
    }

    /** Only ever defined as a hidden class, whose name no other class can use. */
    static final class Runner extends Thread {
        private final Thread starter = Thread.currentThread();
        private final MethodHandle main;
        private final String[] args;
        private final AtomicReference<@Nullable Throwable> failure;

        Runner(MethodHandle main, String[] args, AtomicReference<@Nullable Throwable> failure) {
            this.main = main;
            this.args = args;
            this.failure = failure;
        }

        @Override
        public void run() {
            try {
                main.invokeExact(args);
            } catch (Throwable thrown) {
                // The starter throws it, since the JVM's exit status follows that thread.
                starter.setUncaughtExceptionHandler(getUncaughtExceptionHandler());
                failure.set(thrown);
            }
        }
    }
}
