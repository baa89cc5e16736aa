package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.os.ProcessGroup;
import io.rankwire.internal.settings.Encryption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * This process's one link to the {@code jrun} agent that started it, which lasts as long as the process does.
 *
 * <p>The agent passes a ticket in the environment: {@code port,rank,size,single machine,secret in hex}.
 */
public final class LaunchedRank {
    /** Spelt out, so that a rank need not load the settings before its main method. */
    static final String TICKET_VARIABLE = "RANKWIRE_AGENT";

    private static @Nullable RendezvousClient client;
    private static volatile boolean joined;

    private LaunchedRank() {}

    public static String ticket(int port, int rank, int size, boolean singleMachine, byte[] secret) {
        return port + "," + rank + "," + size + "," + singleMachine + ","
                + HexFormat.of().formatHex(secret);
    }

    /** The address on which an agent listens. Fixed, since JVMs differ on which loopback address they prefer. */
    public static InetAddress agentAddress() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    static synchronized RendezvousClient connect(String ticket) {
        if (client != null) return client;
        String[] fields = ticket.split(",", -1);
        if (fields.length != 5)
            throw new RankwireException("jrun and this program have different versions of Rankwire");
        if (Platform.LINUX) ProcessGroup.lead();
        byte[] secret = HexFormat.of().parseHex(fields[4]);
        var seat = new Seat(
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                System.getProperty(
                        "rankwire.host.name", System.getenv().getOrDefault("RANKWIRE_HOST_NAME", "localhost")),
                Boolean.parseBoolean(fields[3]),
                Seat.Origin.JRUN);
        try {
            var agent = new InetSocketAddress(agentAddress(), Integer.parseInt(fields[0]));
            client = new RendezvousClient(Link.dial(agent, secret, Encryption.NEVER, 0), seat).start();
            return client;
        } catch (IOException e) {
            throw new RankwireException("cannot reach the jrun that started this process: " + e.getMessage(), e);
        }
    }

    static synchronized Bootstrap join(String ticket) {
        if (joined) throw Bootstraps.joinedAlready();
        RendezvousClient connected = connect(ticket);
        joined = true;
        MainGuard.install(connected);
        return connected;
    }

    static boolean hasJoined() {
        return joined;
    }
}
