package io.rankwire.internal.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Linux's process groups. */
public final class ProcessGroup {
    private static final int O_NONBLOCK = 0x800;
    private static final int O_CLOEXEC = 0x80000;
    private static final int TIOCNOTTY = 0x5422;

    private ProcessGroup() {}

    /**
     * Makes this process the leader of a group, so that the terminal's signals miss it and one signal reaches it and its
     * children. A new session would do that too, but the kernel schedules each session as a group of its own, and then
     * a rank that yields rarely lets another rank run.
     */
    public static void lead() {
        leaveTerminal();
        Libc.callIfPresent("setpgid", 0, 0, 0);
    }

    /** A process outside the foreground group is stopped if it reads its controlling terminal. It may read any other. */
    private static void leaveTerminal() {
        MemorySegment open = Libc.find("open");
        if (open == null) return;
        try (Arena arena = Arena.ofConfined()) {
            int terminal = Libc.callInt(open, arena.allocateFrom("/dev/tty").address(), O_NONBLOCK | O_CLOEXEC, 0);
            if (terminal < 0) return;
            Libc.callIfPresent("ioctl", terminal, TIOCNOTTY, 0);
            Libc.callIfPresent("close", terminal, 0, 0);
        }
    }
}
