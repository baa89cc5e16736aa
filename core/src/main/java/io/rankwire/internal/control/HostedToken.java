package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.time.Duration;

/** A token, and the coordinator in this process that it leads to. */
public final class HostedToken implements AutoCloseable {
    private final Coordinator coordinator;
    private final Token token;

    /** Opens a coordinator with a new secret. {@code size} is 0 when the first rank to arrive will say it. */
    HostedToken(Settings settings, boolean singleMachine, int size, Handshake.Guests guests) throws IOException {
        OpenPort port = OpenPort.bind(settings, singleMachine, Secrets.random(), guests);
        coordinator = Coordinator.open(settings, port.listener(), size);
        token = port.token();
    }

    /** Opens a coordinator for one job, which this process must outlive. */
    public static HostedToken open(Settings settings) {
        settings.validate();
        try {
            return new HostedToken(settings, false, 0, Handshake.Guests.NONE);
        } catch (IOException e) {
            throw new RankwireException("cannot make a join token: " + e.getMessage(), e);
        }
    }

    /** Holds the job's secret. */
    public String text() {
        return token.text();
    }

    Token token() {
        return token;
    }

    /** Closes the coordinator if no rank has come by then. */
    void expireAfter(Duration lifetime) {
        Daemons.start("rankwire-token-expiry", () -> coordinator.finishIfUnusedAfter(lifetime));
    }

    @Override
    public void close() {
        coordinator.close("its join token was closed");
    }

    @Override
    public String toString() {
        return token.toString();
    }
}
