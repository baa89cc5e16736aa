package io.rankwire.internal.bootstrap;

import java.io.PrintWriter;
import java.io.StringWriter;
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
            Thread.UncaughtExceptionHandler users = Thread.getDefaultUncaughtExceptionHandler();
            var text = new StringWriter();
            if (users != null) {
                users.uncaughtException(thread, failure);
            } else {
                text.write("Exception in thread \"" + thread.getName() + "\" ");
                failure.printStackTrace(new PrintWriter(text));
            }
            System.out.flush();
            // jrun shows the first cause alone, and not the failures that follow from it.
            if (launcher == null) System.err.print(text);
            else launcher.failed(STATUS, text.toString());
        } finally {
            System.exit(STATUS);
        }
    }
}
