package io.rankwire.internal.os;

/** Linux's process groups. */
public final class ProcessGroup {
    private ProcessGroup() {}

    /**
     * Makes this process the leader of a group, so that the terminal's signals miss it and one signal reaches it and its
     * children. A new session would do that too, but the kernel schedules each session as a group of its own, and then
     * a rank that yields rarely lets another rank run.
     */
    public static void lead() {
        Libc.callIfPresent("setpgid", 0, 0, 0);
    }
}
