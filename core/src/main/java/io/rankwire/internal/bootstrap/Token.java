package io.rankwire.internal.bootstrap;

import io.rankwire.RankwireException;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a coordinator listens, and its secret. As text: {@code rw1/secret in hex/port/address/address...}.
 *
 * <p>Any of the addresses may lead nowhere, or to another machine, as that of a {@code docker0} does. The handshake
 * tells which is right.
 */
@SuppressWarnings("ArrayRecordComponent")
record Token(byte[] secret, int port, List<String> hosts) {
    static final String LOOPBACK = "127.0.0.1";

    private static final String PREFIX = "rw1/";
    private static final int MAX_HOSTS = 16;
    private static final int FIRST_TIMEOUT_MS = 1_000;
    private static final int LAST_TIMEOUT_MS = 30_000;

    /** Opens a coordinator in this process, with a new secret. */
    static Token open(Settings settings, boolean singleMachine, int size) throws IOException {
        String advertised = settings.get(JobSettings.ADVERTISED_ADDRESS);
        List<String> hosts =
                singleMachine ? List.of() : advertised.isEmpty() ? Machine.addresses() : List.of(advertised);
        if (hosts.isEmpty()) hosts = List.of(LOOPBACK);
        byte[] secret = Secrets.random();
        var coordinator = Coordinator.open(
                settings, bindAddress(hosts.getFirst()), settings.get(JobSettings.PORT_RANGE), secret, size);
        return new Token(secret, coordinator.port(), hosts.subList(0, Math.min(hosts.size(), MAX_HOSTS)));
    }

    /** All interfaces, unless loopback is asked for: a host's own name often resolves to 127.0.1.1 there. */
    static InetAddress bindAddress(String host) throws IOException {
        return Machine.isLoopback(host) ? InetAddress.getByName(host) : new InetSocketAddress(0).getAddress();
    }

    static Token parse(String text) {
        String token = text.strip();
        if (token.length() > 8192
                || !token.matches(PREFIX + "\\p{XDigit}{64}/\\d{1,5}(/[^/\\s]+){1," + MAX_HOSTS + "}")) {
            throw new IllegalArgumentException("this is not a join token, or one from another version of Rankwire");
        }
        List<String> fields = List.of(token.split("/", -1));
        int port = Integer.parseInt(fields.get(2));
        if (port < 1 || port > 65535) throw new IllegalArgumentException("this join token is damaged");
        return new Token(HexFormat.of().parseHex(fields.get(1)), port, fields.subList(3, fields.size()));
    }

    String text() {
        return PREFIX + HexFormat.of().formatHex(secret) + "/" + port + "/" + String.join("/", hosts);
    }

    /** Joins, trying until the time-out: the coordinator, and even its name, may not exist yet. */
    Bootstrap connect(Settings settings, int rank, int size) {
        return connect(settings, rank, size, hosts.stream().allMatch(Machine::isLoopback));
    }

    Bootstrap connect(Settings settings, int rank, int size, boolean singleMachine) {
        var seat = new RendezvousClient.Seat(rank, size, secret, Machine.name(settings), singleMachine, false);
        Duration timeout = settings.get(JobSettings.JOIN_TIMEOUT);
        long startNs = System.nanoTime();
        long warnAtNs = settings.get(JobSettings.STALL_WARNING).toNanos();
        List<String> candidates = new ArrayList<>(hosts);
        Map<String, String> failures = new LinkedHashMap<>();
        for (int round = 1; !candidates.isEmpty(); round++) {
            for (String host : List.copyOf(candidates)) {
                try {
                    var address = new InetSocketAddress(InetAddress.getByName(host), port);
                    int stepMs = Math.min(round * FIRST_TIMEOUT_MS, LAST_TIMEOUT_MS);
                    long leftMs = timeout.toMillis() - (System.nanoTime() - startNs) / 1_000_000;
                    Link link = Link.dial(
                            address,
                            secret,
                            settings.get(TransportSettings.TLS),
                            Math.clamp(leftMs, FIRST_TIMEOUT_MS, stepMs));
                    link.watchHost(settings.get(JobSettings.HOST_TIMEOUT));
                    return new RendezvousClient(link, seat).start();
                } catch (IOException e) {
                    failures.put(host, host + ":" + port + " (" + e.getMessage() + ")");
                    if (e instanceof Handshake.Rejected) candidates.remove(host);
                }
            }
            long waitedNs = System.nanoTime() - startNs;
            if (waitedNs > timeout.toNanos() || !Daemons.sleep(Math.min(20L * round, 1_000))) break;
            if (waitedNs > warnAtNs) {
                warnAtNs = 2 * waitedNs;
                System.err.println("rankwire: warning: rank " + rank + " has not reached the coordinator for "
                        + waitedNs / 1_000_000_000 + " s; tried " + String.join(", ", failures.values()));
            }
        }
        String when = candidates.isEmpty() ? "" : " within " + timeout.toSeconds() + " s (RANKWIRE_JOIN_TIMEOUT)";
        throw new RankwireException("join: rank " + rank + " could not join the coordinator" + when + "; tried "
                + String.join(", ", failures.values()));
    }

    /** Without the secret. */
    @Override
    public String toString() {
        return hosts + ":" + port;
    }
}
