package io.rankwire.launcher;

import io.rankwire.internal.control.Daemons;
import java.io.File;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Catches the signals that {@code jrun} and its agents act on. */
public final class Signals {
    /** The process id of the {@code jrun} script, which stays as the JVM's parent to turn QUIT into VTALRM. */
    public static final String SCRIPT_PID = "jrun.script.pid";

    /** Those by which a scheduler warns a job. */
    private static final List<String> WARNINGS = List.of("USR1", "USR2");

    /** The script opens this descriptor when it is told to end. */
    private static final int ENDING_DESCRIPTOR = 201;

    private static final int KILL = 9;
    private static final int TERM = 15;
    private static final long PARENT_POLL_MS = 200;

    private Signals() {}

    /** {@code stop} gets the signal's number, and {@code passOn} the name of one that the ranks should get. */
    public static void install(IntConsumer stop, Runnable report, Consumer<String> passOn) {
        var caught = new AtomicBoolean();
        Map.of("HUP", 1, "INT", 2, "TERM", TERM)
                .forEach((name, number) -> handle(name, () -> {
                    caught.set(true);
                    stop.accept(number);
                }));
        handle("VTALRM", report);
        onWarning(passOn);
        Long script = Long.getLong(SCRIPT_PID);
        if (script == null) return;
        // The script stops, which returns the terminal. This process stays awake, to hear of CONT or the script's end.
        handle("TSTP", () -> passOn.accept("STOP"));
        handle("CONT", () -> passOn.accept("CONT"));
        Daemons.start("jrun-parent", () -> {
            // The JVM drops a signal if it cannot start a thread for the handler.
            var ending = new File("/proc/" + script + "/fd/" + ENDING_DESCRIPTOR);
            while (ProcessHandle.current()
                    .parent()
                    .filter(parent -> parent.pid() == script)
                    .isPresent()) {
                boolean told = ending.exists();
                if (!Daemons.sleep(PARENT_POLL_MS)) return;
                if (told && !caught.getAndSet(true)) stop.accept(TERM);
            }
            stop.accept(KILL);
        });
    }

    public static void onWarning(Consumer<String> passOn) {
        for (String name : WARNINGS) handle(name, () -> passOn.accept(name));
    }

    /** By reflection, since javac's warning about {@code sun.misc.Signal} cannot be suppressed. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handler}, (_, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) return method.invoke(action, arguments);
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot catch SIG" + name, e);
        }
    }
}
