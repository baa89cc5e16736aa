package io.rankwire.internal.job;

import io.rankwire.Port;
import io.rankwire.internal.control.PortLobby;

/** A port that a rank has opened. */
public final class RankPort implements Port {
    final RankJob job;
    final PortLobby lobby;

    RankPort(RankJob job, PortLobby lobby) {
        this.job = job;
        this.lobby = lobby;
    }

    @Override
    public String name() {
        return lobby.name();
    }

    @Override
    public void close() {
        lobby.close();
    }

    @Override
    public String toString() {
        return "Port" + lobby;
    }
}
