package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends frames to a {@link Lobby} in another process, and calls it again whenever it has to. Thread-safe. */
public final class LobbyLink implements Consumer<Frame>, AutoCloseable {
    private static final int STEP_MS = 1_000;
    private static final int HANDSHAKE_MS = 10_000;

    /** A lobby whose host is gone may cost a program that often looks for guests one part in so many of its time. */
    private static final int PAUSE_FACTOR = 5;

    private final Token token;
    private final Settings settings;
    private final Consumer<Frame> receiver;
    private @Nullable Link link;
    private @Nullable Frame admission;
    private String problem = "its connection was lost";
    private long pauseUntilNs = System.nanoTime();
    private boolean closed;

    LobbyLink(Token token, Settings settings, Consumer<Frame> receiver) {
        this.token = token;
        this.settings = settings;
        this.receiver = receiver;
    }

    @Override
    public synchronized void accept(Frame frame) {
        Link open = link != null ? link : connect();
        if (frame.kind() == Kind.ADMITTED) admission = frame;
        if (open != null) open.send(frame);
        else receiver.accept(broken());
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (link != null) link.close();
    }

    private @Nullable Link connect() {
        long startNs = System.nanoTime();
        if (closed || startNs - pauseUntilNs < 0) return null;
        for (String host : token.hosts()) {
            try {
                PatientSocket socket =
                        Link.connect(new InetSocketAddress(InetAddress.getByName(host), token.port()), STEP_MS);
                Link opened = Link.prove(
                        socket, Handshake.Pass.of(token.secret()), settings.get(TransportSettings.TLS), HANDSHAKE_MS);
                link = opened;
                Daemons.start("rankwire-lobby", () -> read(opened));
                if (admission != null) opened.send(admission);
                return opened;
            } catch (IOException e) {
                problem = host + ":" + token.port() + " (" + e.getMessage() + ")";
            }
        }
        pauseUntilNs = System.nanoTime() + PAUSE_FACTOR * (System.nanoTime() - startNs);
        return null;
    }

    private void read(Link opened) {
        try (opened) {
            opened.watchHost(settings.get(JobSettings.HOST_TIMEOUT));
            for (Frame frame = opened.receive(); frame != null; frame = opened.receive()) receiver.accept(frame);
        } catch (IOException reset) {
            // As at any other end.
        } finally {
            synchronized (this) {
                link = null;
                receiver.accept(broken());
                // A lobby stays open for as long as it has a link from any process of the job.
                if (admission != null && opened.ending() == Link.Ending.RESET) connect();
            }
        }
    }

    private Frame broken() {
        return Lobby.Word.BROKEN.frame(problem.getBytes(StandardCharsets.UTF_8));
    }
}
