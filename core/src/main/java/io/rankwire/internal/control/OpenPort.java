package io.rankwire.internal.control;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.util.List;

/** A port of this process, and the token that leads other processes to it. */
record OpenPort(Listener listener, Token token) {
    static OpenPort bind(Settings settings, boolean singleMachine, byte[] secret, Handshake.Guests guests)
            throws IOException {
        String advertised = settings.get(JobSettings.ADVERTISED_ADDRESS);
        List<String> hosts =
                singleMachine ? List.of() : advertised.isEmpty() ? Machine.addresses(settings) : List.of(advertised);
        if (hosts.isEmpty()) hosts = List.of(Token.LOOPBACK);
        Listener listener =
                Coordinator.listener(settings, hosts.getFirst(), settings.get(JobSettings.PORT_RANGE), secret, guests);
        return new OpenPort(
                listener,
                new Token(secret, listener.port(), hosts.subList(0, Math.min(hosts.size(), Token.MAX_HOSTS))));
    }
}
