package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.os.ProcessGroup;
import io.rankwire.internal.settings.Encryption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A rank's one link to the {@code jrun} agent that started it, which lasts as long as the rank does.
 *
 * <p>The agent passes a ticket in the environment: {@code port,rank,size,single machine,secret in hex,process id,party}. The party is
 * {@link #FIRST}, {@link #REPLACEMENT}, or any other number for the ranks of a {@code jrun --join}.
 */
public final class LaunchedRank {
    /** Spelt out, so that a rank need not load the settings before its main method. */
    public static final String TICKET_VARIABLE = "RANKWIRE_AGENT";

    /** In place of a party: for a rank that starts with its job, and for one that replaces another. */
    public static final long FIRST = 0;

    public static final long REPLACEMENT = 1;

    /** Likewise, for one that replaces a rank of a {@code jrun --join}, which has no place of its own. */
    public static final long SPARE = 2;

    /** For the threads of a link: whether its rank has joined. */
    private static final InheritableThreadLocal<AtomicBoolean> JOINED = new InheritableThreadLocal<>();

    private static final int CALLS = 5;

    private static @Nullable LaunchedRank ofProcess;
    private static @Nullable Thread groupThread;

    final AgentClient client;
    private final @Nullable Exit exit;
    private final AtomicBoolean joined = new AtomicBoolean();

    /** How a rank ends that is not a whole process. */
    public interface Exit {
        void exit(int status);

        /** Ends it without its shutdown hooks, once it has aborted the job. */
        void abort(int status);
    }

    private LaunchedRank(String ticket, @Nullable Exit exit) {
        String[] fields = fieldsOf(ticket);
        var seat = new Seat(
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                System.getProperty(
                        "rankwire.host.name", System.getenv().getOrDefault("RANKWIRE_HOST_NAME", "localhost")),
                Boolean.parseBoolean(fields[3]),
                Seat.Origin.JRUN);
        this.exit = exit;
        JOINED.set(joined);
        client = new AgentClient(dial(fields), seat, arrivalOf(Long.parseLong(fields[6]), seat), exit);
    }

    private static @Nullable Arrival arrivalOf(long party, Seat seat) {
        if (party == FIRST) return null;
        if (party == REPLACEMENT || party == SPARE)
            return Arrival.alone(party == SPARE ? Arrival.ANYWHERE : seat.rank());
        return new Arrival(Arrival.ANYWHERE, party, seat.rank(), seat.size());
    }

    public static String ticket(int port, int rank, int size, boolean singleMachine, byte[] secret, long party) {
        return port + "," + rank + "," + size + "," + singleMachine + ","
                + HexFormat.of().formatHex(secret) + ","
                + ProcessHandle.current().pid() + "," + party;
    }

    /** The address on which an agent listens. Fixed, since JVMs differ on which loopback address they prefer. */
    public static InetAddress agentAddress() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    /** The rank that is this whole process. */
    static synchronized LaunchedRank connect(String ticket) {
        LaunchedRank rank = ofProcess;
        if (rank != null) return rank;
        Thread leading = leadProcessGroup();
        ofProcess = rank = new LaunchedRank(ticket, null);
        Daemons.join(leading, 0);
        rank.client.start();
        return rank;
    }

    /** Opens the link of a JVM that has several ranks, with the ticket of any of them. */
    public static Link connectJvm(String ticket) {
        Thread leading = leadProcessGroup();
        String[] fields = fieldsOf(ticket);
        Link link = dial(fields);
        Daemons.join(leading, 0);
        link.send(Frame.of(Frame.Kind.READY, Integer.parseInt(fields[1]), 0));
        return link;
    }

    /** One of a JVM's ranks, on its first thread. */
    public static LaunchedRank connectHosted(String ticket, Exit exit) {
        var rank = new LaunchedRank(ticket, exit);

        rank.client.start();
        return rank;
    }

    /** Whether the agent started this process. One that a rank has started inherits the ticket too. */
    static synchronized boolean isForThisProcess(String ticket) {
        if (ofProcess != null) return true;
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        return parent.isPresent() && parent.get().pid() == Long.parseLong(fieldsOf(ticket)[5]);
    }

    static Bootstrap join(String ticket) {
        return connect(ticket).join();
    }

    /** Whether the calling thread's rank has. */
    static boolean hasJoined() {
        AtomicBoolean joined = JOINED.get();
        return joined != null && joined.get();
    }

    public Bootstrap join() {
        if (joined.getAndSet(true)) throw Bootstraps.joinedAlready();
        MainGuard.install(this);
        return client;
    }

    /** Ends the link, as the end of a process would. */
    public void hangUp() {
        client.tell(Frame.Kind.EXITED, new byte[0]); // Its exit may be reported much later, behind other ranks' output.
        client.leave();
    }

    boolean isHosted() {
        return exit != null;
    }

    void exit(int status) {
        if (exit == null) System.exit(status);
        else exit.exit(status);
    }

    /** Linking the first native call takes as long as connecting does, so the two run side by side. */
    static synchronized Thread leadProcessGroup() {
        if (groupThread == null) groupThread = Daemons.start("rankwire-group", new Leading());
        return groupThread;
    }

    private static final class Leading implements Runnable {
        @Override
        public void run() {
            if (Platform.LINUX) ProcessGroup.lead();
        }
    }

    private static String[] fieldsOf(String ticket) {
        String[] fields = ticket.split(",", -1);
        if (fields.length != 7)
            throw new RankwireException("jrun and this program have different versions of Rankwire");
        return fields;
    }

    /** It tries again after a reset. */
    private static Link dial(String[] fields) {
        for (int attempt = 1; ; attempt++) {
            try {
                var agent = new InetSocketAddress(agentAddress(), Integer.parseInt(fields[0]));
                return Link.dial(agent, HexFormat.of().parseHex(fields[4]), Encryption.NEVER, 0);
            } catch (IOException e) {
                if (attempt == CALLS || Link.isRefusal(e))
                    throw new RankwireException(
                            "cannot reach the jrun that started this process: " + e.getMessage(), e);
            }
        }
    }
}
