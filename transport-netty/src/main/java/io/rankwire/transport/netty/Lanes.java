package io.rankwire.transport.netty;

import io.rankwire.internal.net.Directory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lanes that either end has asked for so far. */
final class Lanes {
    private final Directory directory;
    private final Traffic traffic;
    private final Map<Long, TcpLane> byKey = new HashMap<>();
    private final List<TcpLane> all = new ArrayList<>();

    Lanes(Directory directory, Traffic traffic) {
        this.directory = directory;
        this.traffic = traffic;
    }

    TcpLane get(int peer, int rail) {
        return byKey.computeIfAbsent((long) peer << 32 | rail, _ -> {
            all.add(new TcpLane(peer, rail, directory.rails(peer).size() > 1, traffic));
            return all.getLast();
        });
    }

    List<TcpLane> all() {
        return all;
    }
}
