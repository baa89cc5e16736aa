package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A token, and the coordinator in this process that it leads to. */
public final class HostedToken implements AutoCloseable {
    private final Coordinator coordinator;
    private final Token token;

    /** Opens a coordinator with a new secret. {@code size} is 0 when the first rank to arrive will say it. */
    HostedToken(Settings settings, boolean singleMachine, int size, Handshake.Guests guests) throws IOException {
        String advertised = settings.get(JobSettings.ADVERTISED_ADDRESS);
        List<String> hosts =
                singleMachine ? List.of() : advertised.isEmpty() ? Machine.addresses(settings) : List.of(advertised);
        if (hosts.isEmpty()) hosts = List.of(Token.LOOPBACK);
        byte[] secret = Secrets.random();
        var listener =
                Coordinator.listener(settings, hosts.getFirst(), settings.get(JobSettings.PORT_RANGE), secret, guests);
        coordinator = Coordinator.open(settings, listener, size);
        token = new Token(secret, listener.port(), hosts.subList(0, Math.min(hosts.size(), Token.MAX_HOSTS)));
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
