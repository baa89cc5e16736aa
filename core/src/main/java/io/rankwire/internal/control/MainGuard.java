package io.rankwire.internal.control;

import org.jspecify.annotations.Nullable;

/** Ends a rank's process when its main thread throws, even if other threads live, so that its peers hear of it. */
final class MainGuard implements Thread.UncaughtExceptionHandler {
    private static final int STATUS = 1;

    private final @Nullable RendezvousClient launcher;

    private MainGuard(@Nullable RendezvousClient launcher) {
        this.launcher = launcher;
    }

    /** Guards this thread, if it is the main one and has no handler of its own. */
    static void install(@Nullable RendezvousClient launcher) {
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
            System.exit(STATUS);
        }
    }

    private void report(Thread thread, Throwable failure) {
        String text = handOver(thread, failure)
                ? ""
                : Shortage.describe(
                        "Exception in thread \"".concat(thread.getName()).concat("\" "), failure);
        System.out.flush();
        // jrun shows the first cause alone, and not the failures that follow from it.
        if (launcher == null || !launcher.failed(STATUS, text)) System.err.print(text);
    }

    /** Returns whether the program has a handler of its own, which has taken the failure. */
    private static boolean handOver(Thread thread, Throwable failure) {
        Thread.UncaughtExceptionHandler users = Thread.getDefaultUncaughtExceptionHandler();
        if (users == null) return false;
        try {
            users.uncaughtException(thread, failure);
            return true;
        } catch (RuntimeException | Error e) {
            return false;
        }
    }
}
