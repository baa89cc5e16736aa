package io.rankwire.internal.hosting;

import io.rankwire.internal.control.DividedHandler;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a hosted rank's classes call in place of {@link System}, {@link Runtime} and their like; see {@link Redirection}. A method of
 * {@code Runtime} gets its receiver first, and a field becomes a method.
 */
public final class RankSystem {
    private RankSystem() {}

    public static void exit(int status) {
        caller().exit(status);
    }

    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    public static void halt(Runtime runtime, int status) {
        caller().halt(status);
    }

    public static void addShutdownHook(Runtime runtime, Thread hook) {
        caller().addShutdownHook(hook);
    }

    /** For {@code sun.misc.Signal.handle}, whose types core cannot name. */
    public static Object handle(Object signal, Object handler) {
        return RankSignals.handle(caller(), signal, handler);
    }

    public static Map<String, String> getenv() {
        return caller().environment;
    }

    public static @Nullable String getenv(String name) {
        return caller().environment.get(name);
    }

    public static long nanoTime() {
        return caller().nanoTime();
    }

    public static PrintStream out() {
        return caller().out.get();
    }

    public static PrintStream err() {
        return caller().err.get();
    }

    public static InputStream in() {
        return caller().in;
    }

    public static void setOut(PrintStream stream) {
        caller().out.set(stream);
    }

    public static void setErr(PrintStream stream) {
        caller().err.set(stream);
    }

    public static void setIn(InputStream stream) {
        if (!(stream instanceof DividedInput)) caller().in = stream;
    }

    public static @Nullable String readln() {
        try {
            return caller().lines().readLine();
        } catch (IOException e) {
            throw new IOError(e);
        }
    }

    public static @Nullable String readln(@Nullable String prompt) {
        IO.print(prompt);
        return readln();
    }

    public static Thread.@Nullable UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return caller().defaultHandler;
    }

    public static void setDefaultUncaughtExceptionHandler(Thread.@Nullable UncaughtExceptionHandler handler) {
        caller().defaultHandler = handler;
        Thread.setDefaultUncaughtExceptionHandler((DividedHandler) () -> {
            HostedRank rank = HostedRank.current();
            return rank == null ? null : rank.defaultHandler;
        });
    }

    private static HostedRank caller() {
        HostedRank rank = HostedRank.current();
        if (rank == null) throw new IllegalStateException("only a hosted rank's code may call this");
        return rank;
    }
}
