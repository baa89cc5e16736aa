package io.rankwire.internal.control;

import static java.util.Objects.requireNonNull;

import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.Census;
import io.rankwire.internal.status.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank's end of the link to its {@code jrun} agent or to a coordinator. */
final class RendezvousClient implements Bootstrap, Runnable {
    private static final long CONFIRM_TIMEOUT_MS = 10_000;

    /** How long an agent, which is on loopback, may be out of reach. */
    private static final Duration AGENT_TIMEOUT = Duration.ofSeconds(30);

    /** How long an overdue rank waits to be told which ranks are missing. */
    private static final long EXPLANATION_NS = 500_000_000;

    private final Uplink link;
    private final Seat seat;
    private final Inbox inbox = new Inbox();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Thread reader = new Thread(this, "rankwire-events");
    private volatile int blamed = -1;

    /** Set before the start, for a rank that is not a whole process. */
    LaunchedRank.@Nullable Exit exit;

    /** Null under {@code jrun}, where a rank connects before it loads them. */
    private final @Nullable Settings settings;

    /** Where the job's lobby is, unless it is {@code jrun}'s. */
    private final @Nullable Token address;

    private final @Nullable Consumer<Frame> onAbort;
    private volatile @Nullable LobbyLine lobby;

    /** By number: why spawned programs have ended. */
    private final Map<Integer, String> spawnFailures = new ConcurrentHashMap<>();

    private final AtomicInteger spawns = new AtomicInteger();
    private volatile boolean joined;

    /** Awaits the last exchange. The reader gives it the result, since the coordinator may be gone by the next frame. */
    private volatile @Nullable Standby listless;

    /** When the join began, and how long it may take. {@code jrun} has a time-out of its own. */
    private long joinStartNs;

    private @Nullable Duration joinTimeout;

    /** For a rank under {@code jrun}. {@code late} is null unless its job is under way. */
    RendezvousClient(Link link, Seat seat, @Nullable Arrival late) {
        this.link = new Uplink(link, seat, inbox, AGENT_TIMEOUT, Encryption.NEVER);
        this.seat = seat;
        settings = null;
        address = null;
        onAbort = null;
        if (late != null) inbox.late(late);
    }

    /** For a rank at a coordinator. */
    RendezvousClient(Link link, Seat seat, Settings settings, Token address, @Nullable Consumer<Frame> onAbort) {
        this.link = new Uplink(
                link, seat, inbox, settings.get(JobSettings.HOST_TIMEOUT), settings.get(TransportSettings.TLS));
        this.seat = seat;
        this.settings = settings;
        this.address = new Token(link.secret(), address.port(), address.hosts());
        this.onAbort = onAbort;
    }

    /** Takes a seat at a coordinator. The join's time-out counts from {@code startNs}. */
    RendezvousClient takeSeat(long startNs) {
        Settings given = requireNonNull(settings);
        joinStartNs = startNs;
        joinTimeout = given.get(JobSettings.JOIN_TIMEOUT);
        try {
            byte[] welcome = start().awaitResult().getFirst();
            if (!given.isGiven(JobSettings.JOIN_TIMEOUT))
                joinTimeout = Duration.ofNanos(ByteBuffer.wrap(welcome).getLong());
        } catch (JobUnderWay late) {
            // The first exchange says so again.
        }
        return this;
    }

    RendezvousClient start() {
        link.greet();
        reader.setDaemon(true);
        reader.start();
        return this;
    }

    @Override
    public int rank() {
        return seat.rank();
    }

    @Override
    public int size() {
        return seat.size();
    }

    @Override
    public byte[] secret() {
        return link.secret().clone();
    }

    @Override
    public String hostName() {
        return seat.hostName();
    }

    @Override
    public boolean singleMachine() {
        return seat.singleMachine();
    }

    @Override
    public boolean launched() {
        return seat.launched();
    }

    @Override
    public List<byte[]> exchange(byte[] contribution) {
        link.send(new Frame(Kind.PUT, seat.rank(), 0, contribution));
        return awaitResult();
    }

    private List<byte[]> awaitResult() {
        try {
            return joinTimeout == null ? inbox.awaitResult() : awaitResult(joinTimeout);
        } catch (RankwireException e) {
            if (e instanceof RankFailedException lost) blame(lost.ranks().getFirst());
            // This rank will never close a Job, so leaving is how the others hear of it.
            if (!seat.launched()) leave();
            throw seat.origin() == Seat.Origin.MEETING && !(e instanceof RankFailedException)
                    ? new RankFailedException(String.valueOf(e.getMessage()))
                    : e;
        }
    }

    private List<byte[]> awaitResult(Duration timeout) {
        List<byte[]> result = inbox.awaitResult(timeout.toNanos() - (System.nanoTime() - joinStartNs));
        if (result != null) return result;
        link.send(Frame.of(Kind.OVERDUE, seat.rank(), Math.clamp(timeout.toSeconds(), 0, Integer.MAX_VALUE)));
        result = inbox.awaitResult(EXPLANATION_NS);
        if (result != null) return result;
        throw new RankwireException("join: the coordinator did not complete the join within " + timeout.toSeconds()
                + " s (RANKWIRE_JOIN_TIMEOUT), and does not answer; its process may be stopped");
    }

    void leave() {
        link.close();
    }

    @Override
    public void hangUp() {
        inbox.stopListening();
        if (!closed.getAndSet(true) && !seat.launched()) leave();
    }

    @Override
    public void joined() {
        if (settings != null) {
            Standby standby = link.standBy(settings);
            listless = standby;
            link.send(new Frame(Kind.PUT, seat.rank(), Coordinator.LAST_EXCHANGE, standby.entry()));
            var _ = awaitResult();
        }
        joined = true;
    }

    @Override
    public synchronized LobbyLine lobby() {
        if (address != null) {
            return new LobbyLine(line -> new LobbyLink(address, requireNonNull(settings), frame -> {
                if (frame.kind() == Kind.ABORT) obey(frame);
                else line.deliver(frame);
            }));
        }
        LobbyLine line = lobby;
        if (line == null)
            lobby = line = new LobbyLine(
                    _ -> frame -> link.send(new Frame(frame.kind(), seat.rank(), frame.value(), frame.body())));
        return line;
    }

    @Override
    public Spawn spawn(String port, List<List<String>> programs) {
        if (!seat.launched()) return Bootstrap.super.spawn(port, programs);
        int number = spawns.incrementAndGet();
        List<byte[]> fields = new ArrayList<>(List.of(port.getBytes(StandardCharsets.UTF_8)));
        for (List<String> words : programs) fields.add(Fields.joinText(words));
        link.send(new Frame(Kind.SPAWN, seat.rank(), number, Fields.join(fields)));
        return new Spawn(() -> spawnFailures.get(number), () -> link.send(Frame.of(Kind.SPAWN, seat.rank(), number)));
    }

    @Override
    public void spread(Frame abort) {
        link.send(new Frame(Kind.ABORT, seat.rank(), abort.value(), abort.body()));
        awaitReader();
    }

    @Override
    public void listen(JobEvents events) {
        inbox.listen(events);
    }

    @Override
    public void blame(int culprit) {
        if (blamed == culprit) return;
        blamed = culprit;
        link.send(Frame.of(Kind.BLAME, seat.rank(), culprit));
    }

    @Override
    public void tell(Kind kind, byte[] body) {
        link.send(new Frame(kind, seat.rank(), 0, body));
    }

    @Override
    public void tellTotals(int series, byte[] body) {
        link.send(new Frame(Kind.TOTALS, seat.rank(), series, body));
    }

    /** Hands the launcher the text that explains this rank's coming exit. Returns false if it is out of reach. */
    boolean failed(int status, String text) {
        return link.send(Frame.of(Kind.FAILED, seat.rank(), status, text));
    }

    @Override
    public void fail(Throwable cause) {
        Shortage.dropReserve();
        String trace = Shortage.describe("", cause);
        boolean sent = failed(1, trace);
        link.expectEnd();
        if (seat.origin() != Seat.Origin.MEETING && (!seat.launched() || !sent))
            System.err.print("rankwire: rank " + seat.rank() + " failed: " + trace);
        closed.set(true);
        inbox.stopListening();
        if (!seat.launched()) link.close();
    }

    @Override
    public void abort(int status, String reason) {
        Frame abort = Frame.of(Kind.ABORT, seat.rank(), status, reason);
        System.out.flush();
        boolean sent = link.send(abort);
        // A coordinator echoes the frame, and the reader acts on it.
        if (!seat.launched()) awaitReader();
        if (!sent && seat.launched()) System.err.println("rankwire: " + describe(abort));
        hear(abort);
    }

    @Override
    public void close(byte[] note) {
        if (closed.getAndSet(true)) return;
        inbox.stopListening();
        link.closing = true;
        boolean sent = link.send(new Frame(Kind.CLOSED, seat.rank(), 0, Packing.pack(note)));
        // The agent reads to the end of the link before it reports an exit, and the link serves until then.
        if (!seat.launched() || !sent) awaitReader();
        if (!seat.launched()) link.close();
    }

    private void awaitReader() {
        boolean interrupted = Thread.interrupted();
        Daemons.join(reader, CONFIRM_TIMEOUT_MS);
        if (interrupted) Thread.currentThread().interrupt();
    }

    @Override
    public void run() {
        try {
            read();
        } catch (RuntimeException | Error e) {
            Shortage.dropReserve();
            // A rank that hears nothing more could wait for ever. Its engine passes the error on to fail().
            inbox.fail(e);
        }
    }

    /** Reads until this rank's close is confirmed, and no longer: a JVM's exit waits 300 ms for a thread in a read. */
    private void read() {
        Consumer<Frame> handler = this::handle;
        for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
            if (frame.kind() == Kind.CLOSED && frame.rank() == seat.rank()) return;
            Shortage.persist(handler, frame);
        }
    }

    /** May be repeated after an {@link OutOfMemoryError}. */
    private void handle(Frame frame) {
        try {
            dispatch(frame);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    private void dispatch(Frame frame) throws IOException {
        switch (frame.kind()) {
            case WELCOME -> inbox.gathered(List.of(frame.body()));
            case GATHERED -> gathered(Rendezvous.contributions(frame));
            case REFUSED -> {
                link.expectEnd();
                if (joined) inbox.end(frame.text());
                else inbox.refused(frame.text());
            }
            case LATE -> {
                link.close();
                inbox.late(Arrival.alone(seat.rank()));
            }
            case LOBBY -> {
                if (frame.rank() == seat.rank()) lobby().deliver(frame);
            }
            case SPAWN -> {
                if (frame.rank() == seat.rank()) spawnFailures.put(frame.value(), frame.text());
            }
            case STATUS -> {
                if (BitSet.valueOf(frame.body()).get(seat.rank()))
                    link.send(new Frame(Kind.STATUS, seat.rank(), frame.value(), status().encode()));
            }
            case BREAK_CYCLE -> {
                if (BitSet.valueOf(frame.body()).get(seat.rank())) inbox.breakCycle();
            }
            case ABORT -> hear(frame);
            case ENDS -> Ends.deliver(frame, seat.rank(), inbox);
            case SHARED -> {
                if (HostShare.isTable(frame)) gathered(HostShare.table(frame));
                else Ends.deliver(HostShare.ends(frame), seat.rank(), inbox);
            }
            default -> throw new IllegalStateException("unexpected frame " + frame.kind());
        }
    }

    private void gathered(List<byte[]> contributions) {
        Standby standby = listless;
        if (standby != null) standby.meet(contributions);
        listless = null;
        inbox.gathered(contributions);
    }

    private Snapshot status() {
        if (!seat.launched() || LaunchedRank.hasJoined()) return inbox.status(_ -> true);
        return Snapshot.of("has not called Rankwire.join()", new Census(Set.of(), _ -> true).places());
    }

    @Override
    public void obey(Frame abort) {
        if (seat.launched()) {
            link.send(Frame.of(
                    Kind.ENDED, seat.rank(), abort.value(), abort.rank() < 0 ? abort.text() : describe(abort)));
        } else if (seat.origin() == Seat.Origin.TOKEN) {
            hear(abort);
        } else {
            System.err.println("rankwire: rank " + seat.rank() + " exits: " + describe(abort));
            Runtime.getRuntime().halt(abort.value());
        }
    }

    private void hear(Frame abort) {
        if (onAbort != null) {
            link.expectEnd();
            onAbort.accept(abort);
            return;
        }
        if (seat.origin() == Seat.Origin.TOKEN || seat.origin() == Seat.Origin.MEETING) {
            inbox.end(describe(abort));
            leave();
            return;
        }
        // The process that found the cause prints it in full. The others say why they exit, as each has its own log.
        boolean coordinatorHasSaidIt = abort.rank() < 0 && seat.rank() == 0;
        if (!seat.launched() && !coordinatorHasSaidIt) {
            boolean own = abort.rank() == seat.rank();
            System.err.println("rankwire: "
                    + (own
                            ? "rank " + abort.rank() + " aborted the job: " + abort.text()
                            : "rank " + seat.rank() + " exits: "
                                    + describe(abort).lines().findFirst().orElse("")));
        }
        if (exit != null) exit.abort(abort.value());
        Runtime.getRuntime().halt(abort.value());
    }

    private static String describe(Frame abort) {
        if (abort.rank() < 0) return "the job was ended: " + abort.text();
        return "rank " + abort.rank() + " aborted the job with status " + abort.value() + ": " + abort.text();
    }
}
