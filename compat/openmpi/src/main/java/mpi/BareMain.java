package mpi;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Calls a main method so that it is the outermost frame of its stack, as under {@code mpirun java}. Programs for Open MPI's
 * binding learn their own name from that frame.
 *
 * <p>A stack trace leaves out hidden classes and method handles, so a thread made of those takes over as the main thread. No
 * cache can hold a hidden class, and so the launcher finds this one by its name, and only for such programs.
 */
final class BareMain {
    private BareMain() {}

    /** Returns or throws as the method does. The constructor is for one that is not static. */
    static void call(Method main, @Nullable Constructor<?> constructor, String[] args) throws Throwable {
        var failure = new AtomicReference<@Nullable Throwable>();
        byte[] runner;
        try (InputStream in = requireNonNull(Runner.class.getResourceAsStream("BareMain$Runner.class"))) {
            runner = in.readAllBytes();
        }
        Thread thread = MethodHandles.lookup()
                .defineHiddenClass(runner, true)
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
            try {
                thread.join();
            } catch (InterruptedException forTheProgram) {
                thread.interrupt();
            }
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
