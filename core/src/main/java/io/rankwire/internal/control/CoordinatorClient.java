package io.rankwire.internal.control;

import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bootstrap of a rank at a {@link Coordinator}. No launcher watches it, so it keeps the join's time-out itself, prints its own
 * causes, and closes its link when it leaves.
 */
final class CoordinatorClient extends RendezvousClient {
    /** How long an overdue rank waits to be told which ranks are missing. A busy coordinator must not pass for a stopped one. */
    private static final long EXPLANATION_NS = 3_000_000_000L;

    private final Settings settings;
    private final Token lobbyAddress;
    private final @Nullable Consumer<Frame> abortHandler;
    private final long joinStartNs;
    private Duration joinTimeout;

    /** Set during the last exchange. The reader gives it the result, since the coordinator may be gone by the next frame. */
    private volatile @Nullable Standby awaitingPorts;

    /** Takes a seat. The join's time-out counts from {@code startNs}. For {@code onAbort}, see {@link Venue#enter}. */
    static CoordinatorClient takeSeat(
            Link link, Seat seat, Settings settings, Token address, @Nullable Consumer<Frame> onAbort, long startNs) {
        var client = new CoordinatorClient(link, seat, settings, address, onAbort, startNs);
        client.start();
        client.awaitWelcome();
        return client;
    }

    /**
     * The same in a rank 0 that may be restarted. If that dies before it has answered, this calls again, as a process that had
     * come a moment later would. {@code dial} throws once the join's time is up.
     */
    static CoordinatorClient takeSeatAtRankZero(
            Supplier<Link> dial, Seat seat, Settings settings, Token address, long startNs) {
        while (true) {
            var client = new CoordinatorClient(dial.get(), seat, settings, address, null, startNs);
            client.start();
            try {
                client.awaitWelcome();
                return client;
            } catch (RankwireException e) {
                if (seat.rank() == 0 || !client.link.wasLostUnanswered()) throw e;
            }
        }
    }

    private CoordinatorClient(
            Link link, Seat seat, Settings settings, Token address, @Nullable Consumer<Frame> onAbort, long startNs) {
        super(link, seat, settings.get(JobSettings.HOST_TIMEOUT), settings.get(TransportSettings.TLS));
        this.settings = settings;
        lobbyAddress = new Token(link.secret(), address.port(), address.hosts());
        abortHandler = onAbort;
        joinStartNs = startNs;
        joinTimeout = settings.get(JobSettings.JOIN_TIMEOUT);
    }

    private void awaitWelcome() {
        try {
            byte[] welcome = awaitResult().getFirst();
            if (!settings.isGiven(JobSettings.JOIN_TIMEOUT))
                joinTimeout = Duration.ofNanos(ByteBuffer.wrap(welcome).getLong());
        } catch (JobUnderWay late) {
            // The first exchange says so again.
        }
    }

    @Override
    List<byte[]> awaitResult() {
        try {
            return awaitInTime();
        } catch (RankwireException e) {
            if (e instanceof RankFailedException lost) blame(lost.ranks().getFirst());
            leave(); // This rank will never close a Job, so leaving is how the others hear of it.
            throw seat.origin() == Seat.Origin.MEETING && !(e instanceof RankFailedException)
                    ? new RankFailedException(String.valueOf(e.getMessage()))
                    : e;
        }
    }

    private List<byte[]> awaitInTime() {
        List<byte[]> result = inbox.awaitResult(joinTimeout.toNanos() - (System.nanoTime() - joinStartNs));
        if (result != null) return result;
        link.send(Frame.of(Kind.OVERDUE, seat.rank(), Math.clamp(joinTimeout.toSeconds(), 0, Integer.MAX_VALUE)));
        result = inbox.awaitResult(EXPLANATION_NS);
        if (result != null) return result;
        throw new RankwireException("join: the coordinator did not complete the join within " + joinTimeout.toSeconds()
                + " s (RANKWIRE_JOIN_TIMEOUT), and does not answer; its process may be stopped");
    }

    @Override
    public void joined() {
        Standby standby = link.standBy(settings);
        awaitingPorts = standby;
        link.send(new Frame(Kind.PUT, seat.rank(), Coordinator.LAST_EXCHANGE, standby.entry()));
        var _ = awaitResult();
        super.joined();
    }

    @Override
    public LobbyLine lobby() {
        return new LobbyLine(line -> new LobbyLink(lobbyAddress, settings, frame -> {
            if (frame.kind() == Kind.ABORT) obey(frame);
            else line.deliver(frame);
        }));
    }

    @Override
    public void hangUp() {
        if (stopListening()) leave();
    }

    @Override
    public void fail(Throwable cause) {
        Shortage.dropReserve();
        String trace = Shortage.describe("", cause);
        failed(1, trace);
        link.expectEnd();
        if (seat.origin() != Seat.Origin.MEETING) printFailure(trace);
        stopListening();
        leave();
    }

    @Override
    public void abort(int status, String reason) {
        Frame abort = Frame.of(Kind.ABORT, seat.rank(), status, reason);
        System.out.flush();
        spread(abort); // The coordinator echoes the frame, and the reader acts on it.
        onAbort(abort);
    }

    @Override
    public void obey(Frame abort) {
        if (seat.origin() == Seat.Origin.TOKEN) {
            onAbort(abort);
        } else {
            System.err.println("rankwire: rank " + seat.rank() + " exits: " + describe(abort));
            Runtime.getRuntime().halt(abort.value());
        }
    }

    /** It may take two host time-outs to notice that the coordinator's host is lost, and to repeat the close to a successor. */
    @Override
    void onClosing(boolean sent) {
        Duration patience =
                settings.get(JobSettings.HOST_TIMEOUT).multipliedBy(2).plusNanos(Absence.GRACE_NS);
        if (!awaitReader(patience.toMillis()) && seat.origin() != Seat.Origin.MEETING) {
            System.err.println("rankwire: warning: the coordinator has not confirmed the close of rank " + seat.rank()
                    + ", so the other ranks may take it for dead");
        }
        leave();
    }

    @Override
    void onAbort(Frame abort) {
        if (abortHandler != null) {
            link.expectEnd();
            abortHandler.accept(abort);
        } else if (seat.origin() == Seat.Origin.RANK_ZERO) {
            explainExit(abort);
            Runtime.getRuntime().halt(abort.value());
        } else {
            inbox.end(describe(abort));
            leave();
        }
    }

    /** The process that found the cause prints it in full. The others say why they exit, as each has its own log. */
    private void explainExit(Frame abort) {
        boolean coordinatorHasSaidIt = abort.rank() < 0 && seat.rank() == 0;
        if (coordinatorHasSaidIt) return;
        System.err.println("rankwire: rank " + seat.rank()
                + (abort.rank() == seat.rank()
                        ? " aborted the job: " + abort.text()
                        : " exits: " + describe(abort).lines().findFirst().orElse("")));
    }

    @Override
    void onGathered(List<byte[]> contributions) {
        Standby standby = awaitingPorts;
        if (standby != null) standby.meet(contributions);
        awaitingPorts = null;
        super.onGathered(contributions);
    }

    @Override
    void onOther(Frame frame) {
        switch (frame.kind()) {
            case WELCOME -> inbox.gathered(List.of(frame.body()));
            case LATE -> {
                leave();
                inbox.late(Arrival.alone(seat.rank()));
            }
            default -> throw new IllegalStateException("unexpected frame " + frame.kind());
        }
    }
}
