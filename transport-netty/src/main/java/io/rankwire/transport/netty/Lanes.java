package io.rankwire.transport.netty;

import io.rankwire.internal.net.Directory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lanes that either end has asked for so far. */
final class Lanes {
    private final Directory directory;
    private final Traffic traffic;
    private final Map<Long, TcpLane> byKey = new HashMap<>();
    private final List<TcpLane> all = new ArrayList<>();
    private final BitSet shutOut = new BitSet();

    Lanes(Directory directory, Traffic traffic) {
        this.directory = directory;
        this.traffic = traffic;
    }

    TcpLane get(int peer, int rail) {
        return byKey.computeIfAbsent(key(peer, rail), _ -> {
            all.add(new TcpLane(peer, rail, directory.rails(peer).size() > 1, traffic));
            if (shutOut.get(peer)) all.getLast().close(Frames.GIVEN_UP);
            return all.getLast();
        });
    }

    /** Makes all later lanes to a peer closed ones, and returns those that exist. */
    List<TcpLane> shutOut(int peer) {
        shutOut.set(peer);
        List<TcpLane> existing = new ArrayList<>();
        for (int rail = 0; directory.hasRail(peer, rail); rail++) {
            TcpLane lane = byKey.get(key(peer, rail));
            if (lane != null) existing.add(lane);
        }
        return existing;
    }

    private static long key(int peer, int rail) {
        return (long) peer << 32 | rail;
    }

    List<TcpLane> all() {
        return all;
    }
}
