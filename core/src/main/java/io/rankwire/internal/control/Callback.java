package io.rankwire.internal.control;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A port on which {@code jrun} awaits one agent that it has no pipes to. It has a secret of its own, and uses TLS. */
public final class Callback implements AutoCloseable {
    private final Listener listener;
    private final Token token;
    private final CompletableFuture<@Nullable Link> caller = new CompletableFuture<>();

    public Callback(Settings settings) throws IOException {
        String advertised = settings.get(JobSettings.ADVERTISED_ADDRESS);
        List<String> hosts = advertised.isEmpty() ? Machine.addresses(settings) : List.of(advertised);
        if (hosts.isEmpty()) hosts = List.of(Token.LOOPBACK);
        byte[] secret = Secrets.random();
        List<InetAddress> addresses = Machine.isLoopback(hosts.getFirst())
                ? List.of(InetAddress.getByName(hosts.getFirst()))
                : Machine.listenAddresses(settings);
        listener = new Listener(
                addresses,
                settings.get(JobSettings.PORT_RANGE),
                secret,
                Handshake.Guests.NONE,
                withTls().get(TransportSettings.TLS),
                false);
        token = new Token(secret, listener.port(), hosts.subList(0, Math.min(hosts.size(), Token.MAX_HOSTS)));
        listener.start(link -> {
            if (!caller.complete(link)) link.close();
            listener.close();
        });
    }

    /** For {@link #dial}. Holds the secret. */
    public String token() {
        return token.text();
    }

    public static Link dial(String text) {
        Token token = Token.parse(text);
        return new Dialler(withTls(), 0, token, Handshake.Pass.of(token.secret()), true).dial(System.nanoTime());
    }

    /** The link, or null if this was closed before anybody called. */
    public @Nullable Link await() {
        return caller.join();
    }

    /** Stops waiting. A link that was made stays open. */
    public void giveUp() {
        caller.complete(null);
        listener.close();
    }

    @Override
    public void close() {
        giveUp();
        Link link = await();
        if (link != null) link.close();
    }

    private static Settings withTls() {
        return Settings.defaults().with(TransportSettings.TLS, "true");
    }
}
