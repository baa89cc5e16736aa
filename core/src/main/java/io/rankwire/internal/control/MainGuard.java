package io.rankwire.internal.control;

import org.jspecify.annotations.Nullable;

/** Ends a rank when its main thread throws, even if other threads live, so that its peers hear of it. */
final class MainGuard implements Thread.UncaughtExceptionHandler {
    private static final int STATUS = 1;

    private static final String ONE_LOADER = "A JVM lets only one class loader have a native library, and under"
            + " --ranks-per-jvm each rank has its own. Have the ranks share the jar that loads it, with"
            + " -Xbootclasspath/a:FILE.jar, or leave out --ranks-per-jvm.\n";

    private final @Nullable LaunchedRank launcher;

    private MainGuard(@Nullable LaunchedRank launcher) {
        this.launcher = launcher;
    }

    /** Guards this thread, if it is the main one and has no handler of its own. */
    static void install(@Nullable LaunchedRank launcher) {
        Thread thread = Thread.currentThread();
        if (thread.getName().equals("main") && thread.getUncaughtExceptionHandler() instanceof ThreadGroup) {
            thread.setUncaughtExceptionHandler(new MainGuard(launcher));
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        try {
            Shortage.dropReserve();
            report(thread, failure);
        } catch (OutOfMemoryError e) {
            Shortage.printLastWords();
        } finally {
            if (launcher == null) System.exit(STATUS);
            else launcher.exit(STATUS);
        }
    }

    private void report(Thread thread, Throwable failure) {
        String text = handOver(thread, failure)
                ? ""
                : Shortage.describe(
                        "Exception in thread \"".concat(thread.getName()).concat("\" "), failure);
        if (launcher != null && launcher.isHosted() && text.contains("already loaded in another classloader"))
            text += ONE_LOADER;
        System.out.flush();
        // jrun shows the first cause alone, and not the failures that follow from it.
        if (launcher == null || !launcher.client.failed(STATUS, text)) System.err.print(text);
    }

    /** Returns whether the program has a handler of its own, which has taken the failure. */
    private static boolean handOver(Thread thread, Throwable failure) {
        Thread.UncaughtExceptionHandler users = Thread.getDefaultUncaughtExceptionHandler();
        if (users instanceof DividedHandler divided) users = divided.own();
        if (users == null) return false;
        try {
            users.uncaughtException(thread, failure);
            return true;
        } catch (RuntimeException | Error e) {
            return false;
        }
    }
}
