package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.util.function.Consumer;

/** The {@link Lobby} behind a port that a program has opened. Its name is a token, with a secret that serves nothing else. */
public final class PortLobby implements AutoCloseable {
    private final Lobby lobby = new Lobby(Lobby.Keeper.PASSIVE);
    private final OpenPort port;

    /** A line to a port, and the secret from which that of a meeting follows. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Way(LobbyLine line, byte[] secret) {}

    /** It listens beyond loopback only if the job does, or the user has given this host's address. */
    public PortLobby(Settings settings, boolean singleMachine) throws IOException {
        port = OpenPort.bind(
                settings,
                singleMachine && !settings.isGiven(JobSettings.ADVERTISED_ADDRESS),
                Secrets.random(),
                Handshake.Guests.NONE);
        port.listener().start(link -> {
            // Whoever has the name may wait here, but not see or answer the others who do.
            Consumer<Frame> line = link::send;
            try (link) {
                Frame frame = link.receive();
                if (frame == null || !isWait(frame)) return;
                lobby.accept(frame, line);
                // One place for each link. More could fill the heap, or block the lobby with unread answers.
                link.receive();
            } finally {
                lobby.leave(line);
            }
        });
    }

    private static boolean isWait(Frame frame) {
        return frame.kind() == Kind.LOBBY && frame.value() == Lobby.Word.WAIT.ordinal();
    }

    public String name() {
        return port.token().text();
    }

    /** For the rank that accepts. */
    public Way inside() {
        return new Way(lobby.line(), port.token().secret());
    }

    /** For a rank that connects. Throws {@link IllegalArgumentException} if the text is no port's name. */
    public static Way outside(String name, Settings settings) {
        Token token = Token.parse(name);
        return new Way(new LobbyLine(line -> new LobbyLink(token, settings, line::deliver)), token.secret());
    }

    public boolean isClosed() {
        return lobby.isClosed();
    }

    @Override
    public void close() {
        port.listener().close();
        lobby.close("the port was closed");
    }

    /** Without the secret. */
    @Override
    public String toString() {
        return port.token().toString();
    }
}
