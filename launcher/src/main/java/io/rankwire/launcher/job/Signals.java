package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.function.IntConsumer;

/** Catches the signals that {@code jrun} acts on. */
final class Signals {
    /** The process id of the {@code jrun} script, which stays as the JVM's parent to turn QUIT into USR1. */
    static final String SCRIPT_PID = "jrun.script.pid";

    private static final int KILL = 9;
    private static final long PARENT_POLL_MS = 200;

    private Signals() {}

    /** {@code stop} gets the signal's number. */
    static void install(IntConsumer stop, Runnable report) {
        Map.of("HUP", 1, "INT", 2, "TERM", 15).forEach((name, number) -> handle(name, () -> stop.accept(number)));
        handle("USR1", report);
        Long script = Long.getLong(SCRIPT_PID);
        if (script == null) return;
        Daemons.start("jrun-parent", () -> {
            while (ProcessHandle.current()
                    .parent()
                    .filter(parent -> parent.pid() == script)
                    .isPresent()) {
                if (!Daemons.sleep(PARENT_POLL_MS)) return;
            }
            stop.accept(KILL);
        });
    }

    /** By reflection, since javac's warning about {@code sun.misc.Signal} cannot be suppressed. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run =
                    MethodHandles.publicLookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            Object proxy = MethodHandleProxies.asInterfaceInstance(
                    handler, MethodHandles.dropArguments(run.bindTo(action), 0, signal));
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot catch SIG" + name, e);
        }
    }
}
