package io.rankwire.internal.reduce;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Readies {@link VectorLoops} on a thread of its own. Any thread may call it.
 *
 * <p>The Vector API is an incubating module. {@code --add-modules} would print a warning in every rank and put the start-up cache
 * out of use, so the module is loaded when a job turns out to need it. Until C2 has compiled a loop, it is a hundred times slower
 * than a scalar one. So the loops run on scratch first, and count as ready only once they have been seen to be quick.
 */
final class VectorApi {
    static final VectorApi OF_JVM = new VectorApi();

    private static final String MODULE = "jdk.incubator.vector";
    private static final int TRIAL_VALUES = 8192;
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(30);

    /** For a trial of four loops. On a Zen 3, a compiled one takes 0.1 ns for each value. */
    private static final long QUICK_NS = 2L * TRIAL_VALUES;

    private final AtomicBoolean asked = new AtomicBoolean();
    private volatile boolean ready;

    boolean isReady() {
        return ready;
    }

    /** Returns at once. If the JVM lacks the module or the compiler, the loops never become ready. */
    void prepare() {
        if (asked.getAndSet(true)) return;
        try {
            Thread.ofPlatform()
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .name("rankwire-vectors")
                    .start(this::loadAndWarm);
        } catch (OutOfMemoryError noMoreThreads) {
            // The other loops give the same results.
        }
    }

    private void loadAndWarm() {
        try {
            load();
            ready = warm();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | OutOfMemoryError unavailable) {
            // Likewise. A later JDK may also have changed the API.
        }
    }

    /** Takes the module as it is if the command line has added it. Otherwise it needs the export that {@code jrun} gives. */
    private static void load() throws ReflectiveOperationException {
        Module module = ModuleLayer.boot().findModule(MODULE).orElse(null);
        if (module == null) {
            module = (Module) Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, MODULE);
        }
        VectorApi.class.getModule().addReads(module);
    }

    /** Takes every branch and many lengths, since a case that C2 has not seen would send a loop back to the interpreter. */
    private static boolean warm() {
        short[] values = new short[TRIAL_VALUES];
        long startNs = System.nanoTime();
        while (System.nanoTime() - startNs < PATIENCE_NS) {
            long roundNs = System.nanoTime();
            for (int count = 0; count < 200; count++) runAll(values, count % 3, count % 3 + count);
            long trialNs = System.nanoTime();
            runAll(values, 0, TRIAL_VALUES);
            long endNs = System.nanoTime();
            if (endNs - trialNs < QUICK_NS) return true;
            LockSupport.parkNanos(4 * (endNs - roundNs)); // The ranks and the compiler need the cores more.
        }
        return false;
    }

    private static void runAll(short[] values, int from, int to) {
        VectorLoops.arithmetic(values, values, values, from, to, false);
        VectorLoops.arithmetic(values, values, values, from, to, true);
        VectorLoops.extremes(values, values, values, from, to, false, Short.MAX_VALUE);
        VectorLoops.extremes(values, values, values, from, to, true, Short.MAX_VALUE);
    }
}
