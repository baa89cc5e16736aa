package io.rankwire.internal.os;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;

/**
 * Lets a host's other ranks copy to and from this process, where Linux's Yama module admits only its ancestors.
 * Thread-safe.
 *
 * <p>Yama takes one process id for each process, and admits all descendants of that one, to trace as well as to copy. So
 * the narrowest that serves is named, and only while a job needs it.
 */
public final class Tracers {
    static final long NOBODY = 0;

    private static final int PR_SET_PTRACER = 0x59616d61;
    private static final long INIT = 1;
    private static final int MAX_GENERATIONS = 64;

    /** A JVM may be in several jobs. */
    private static final Map<Object, List<Long>> PEERS_BY_OWNER = new HashMap<>();

    private Tracers() {}

    /** Admits these processes of this process's own namespace, until {@link #dismiss}. */
    public static synchronized void admit(Object owner, List<Long> peers) {
        if (!Interfaces.kernelFile("/proc/sys/kernel/yama/ptrace_scope").equals("1")) return;
        PEERS_BY_OWNER.put(owner, peers);
        update();
    }

    public static synchronized void dismiss(Object owner) {
        if (PEERS_BY_OWNER.remove(owner) != null) update();
    }

    private static void update() {
        Set<Long> peers = new TreeSet<>();
        PEERS_BY_OWNER.values().forEach(peers::addAll);
        long tracer = narrowest(ProcessHandle.current().pid(), peers, Tracers::parentOf);
        Libc.callIfPresent("prctl", PR_SET_PTRACER, tracer, 0);
    }

    /**
     * The process to name: a sole peer itself, or else the peers' closest common ancestor. Peers outside the family of
     * this process's parent are left to copy twice, and so are all if that parent is init, which adopts any orphan.
     */
    static long narrowest(long self, Set<Long> peers, LongUnaryOperator parentOf) {
        List<Long> others = peers.stream().filter(peer -> peer != self).toList();
        if (others.size() == 1) return others.getFirst() == INIT ? NOBODY : others.getFirst();
        long parent = parentOf.applyAsLong(self);
        if (parent <= INIT) return NOBODY;
        List<Long> common = null;
        for (long peer : others) {
            List<Long> line = lineTo(parent, peer, parentOf);
            if (line.isEmpty()) continue;
            if (common == null) common = line;
            else common.retainAll(line);
        }
        return common == null ? NOBODY : common.getFirst();
    }

    /** A process and its ancestors up to {@code top}; empty if it does not descend from that. */
    private static List<Long> lineTo(long top, long process, LongUnaryOperator parentOf) {
        List<Long> line = new ArrayList<>();
        for (long next = process; next > INIT && line.size() < MAX_GENERATIONS; next = parentOf.applyAsLong(next)) {
            line.add(next);
            if (next == top) return line;
        }
        return List.of();
    }

    private static long parentOf(long process) {
        return ProcessHandle.of(process)
                .flatMap(ProcessHandle::parent)
                .map(ProcessHandle::pid)
                .orElse(NOBODY);
    }
}
