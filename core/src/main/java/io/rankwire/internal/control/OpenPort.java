package io.rankwire.internal.control;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;

/** A port of this process that a {@link Coordinator} or a lobby can serve, and the token that leads other processes to it. */
record OpenPort(Listener listener, Token token) {
    static OpenPort bind(Settings settings, boolean singleMachine, byte[] secret, Handshake.Guests guests)
            throws IOException {
        String advertised = settings.get(JobSettings.ADVERTISED_ADDRESS);
        List<String> hosts =
                singleMachine ? List.of() : advertised.isEmpty() ? Machine.addresses(settings) : List.of(advertised);
        if (hosts.isEmpty()) hosts = List.of(Token.LOOPBACK);
        Listener listener = listen(
                settings,
                addressesFor(settings, hosts.getFirst()),
                settings.get(JobSettings.PORT_RANGE),
                secret,
                guests);
        return new OpenPort(
                listener,
                new Token(secret, listener.port(), hosts.subList(0, Math.min(hosts.size(), Token.MAX_HOSTS))));
    }

    static Listener listen(
            Settings settings, List<InetAddress> addresses, PortRange ports, byte[] secret, Handshake.Guests guests)
            throws IOException {
        return new Listener(addresses, ports, secret, guests, settings.get(TransportSettings.TLS), true);
    }

    /**
     * Where to listen for callers of {@code host}: on loopback if it is written so, and else on all interfaces that the user
     * allows, since a host's own name often resolves to 127.0.1.1 there.
     */
    static List<InetAddress> addressesFor(Settings settings, String host) throws IOException {
        if (Machine.isLoopback(host)) return List.of(InetAddress.getByName(host));
        List<InetAddress> addresses = new ArrayList<>(Machine.listenAddresses(settings));
        if (!settings.get(NetworkSettings.NET_DEVICES).allowsAll()) addNamed(host, addresses);
        return addresses;
    }

    /** The user has named that address too, and it is often on a slower network than the messages' own. */
    private static void addNamed(String host, List<InetAddress> addresses) {
        try {
            for (InetAddress address : InetAddress.getAllByName(host)) {
                if (!addresses.contains(address) && Machine.canListenOn(address)) addresses.add(address);
            }
        } catch (UnknownHostException notYet) {
            // Then it has to lead to one of the allowed interfaces.
        }
    }
}
