package io.rankwire.launcher.job;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Lobby;
import io.rankwire.internal.control.LobbyLink;
import io.rankwire.internal.control.Outbox;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Brings the frames of {@code jrun}'s ranks to their job's lobby: its own, or under {@code --join} the other job's. Not
 * thread-safe.
 */
final class LobbyRelay {
    /** One process's way there. */
    private record Way(Consumer<Frame> sender, Runnable end) {}

    final Lobby lobby;
    private final Expansion expansion;
    private final Map<Integer, Way> ways = new HashMap<>();

    LobbyRelay(Expansion expansion, Lobby.Keeper keeper) {
        this.expansion = expansion;
        lobby = new Lobby(keeper);
        if (expansion.joins()) lobby.close("this jrun has joined another job; name that one");
    }

    void accept(Frame frame, AgentHandle agent) {
        ways.computeIfAbsent(frame.rank(), rank -> open(rank, agent)).sender.accept(frame);
    }

    /** A rank's process has ended. */
    void leave(int rank) {
        Way way = ways.remove(rank);
        if (way != null) way.end.run();
    }

    private Way open(int rank, AgentHandle agent) {
        Consumer<Frame> answers = frame -> agent.send(new Frame(frame.kind(), rank, frame.value(), frame.body()));
        LobbyLink link = expansion.joinedLobby(answers);
        if (link == null) return new Way(frame -> lobby.accept(frame, answers), () -> lobby.leave(answers));
        var outbox = new Outbox(link, link::close);
        return new Way(outbox::send, outbox::finish);
    }
}
