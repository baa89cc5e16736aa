package io.rankwire.internal.job;

import io.rankwire.Job;
import io.rankwire.internal.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * The class loader of one of several ranks that share a JVM. A thread belongs to the rank whose loader is its context
 * loader, or an ancestor of that, and so do the threads that it starts.
 */
public interface RankHost {
    /** A system property that is set in a JVM whose ranks are hosted. */
    String PROPERTY = "io.rankwire.hosted";

    /** The rank's job, which is the same object until it is closed. */
    Job join(Settings settings);

    /** The calling thread's, or null in a JVM that is one rank. */
    static @Nullable RankHost current() {
        if (System.getProperty(PROPERTY) == null) return null;
        for (ClassLoader loader = Thread.currentThread().getContextClassLoader();
                loader != null;
                loader = loader.getParent()) {
            if (loader instanceof RankHost host) return host;
        }
        throw new IllegalStateException("join: ranks share this JVM, so call it from a thread that the rank started");
    }
}
