package io.rankwire.internal.status;

import org.jspecify.annotations.Nullable;

/** The threads of one of several ranks in a JVM. Such ranks share no objects, so none can wake another's thread. */
public final class RankThreads extends ThreadGroup {
    public RankThreads(int rank) {
        super("rank-".concat(Integer.toString(rank)));
    }

    /** The JVM's topmost group, which is no rank's. */
    public static ThreadGroup root() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) root = root.getParent();
        return root;
    }

    /** The group of a thread's rank, or null. */
    public static @Nullable ThreadGroup of(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        while (group != null && !(group instanceof RankThreads)) group = group.getParent();
        return group;
    }
}
