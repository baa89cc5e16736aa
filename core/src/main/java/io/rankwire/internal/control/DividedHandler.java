package io.rankwire.internal.control;

import org.jspecify.annotations.Nullable;

/** The default handler of a JVM with several ranks, each of which may have set one of its own. */
public interface DividedHandler extends Thread.UncaughtExceptionHandler {
    /** That of the calling thread's rank, if it has one. */
    Thread.@Nullable UncaughtExceptionHandler own();

    @Override
    default void uncaughtException(Thread thread, Throwable failure) {
        Thread.UncaughtExceptionHandler own = own();
        if (own != null) own.uncaughtException(thread, failure);
        else System.err.print(Shortage.describe("Exception in thread \"" + thread.getName() + "\" ", failure));
    }
}
