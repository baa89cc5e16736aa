package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** Which processors a thread may run on, on Linux. */
public final class Affinity {
    private Affinity() {}

    /** The threads that it starts from now on inherit that. */
    public static void pinThisThread(BitSet cpus) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocateFrom(JAVA_LONG, cpus.toLongArray());
            if (Libc.attempt(Libc.function("sched_setaffinity"), 0, mask.byteSize(), mask.address(), 0, 0, 0) != 0)
                throw new IOException("cannot pin this rank to CPUs " + cpus + ": " + Libc.describe(Libc.errno()));
        }
    }
}
