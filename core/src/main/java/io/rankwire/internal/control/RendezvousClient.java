package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.status.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A rank's end of the link to a {@link Rendezvous}, and the thread that reads it. How a rank leaves, fails and aborts depends on who
 * is at the other end: {@link AgentClient} is for {@code jrun}, and {@link CoordinatorClient} for a {@link Coordinator}.
 */
abstract sealed class RendezvousClient implements Bootstrap, Runnable permits AgentClient, CoordinatorClient {
    static final long CONFIRM_TIMEOUT_MS = 10_000;

    final Seat seat;
    final Inbox inbox = new Inbox();
    final Uplink link;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Thread reader = new Thread(this, "rankwire-events");
    private volatile int blamed = -1;
    private volatile boolean joined;

    RendezvousClient(Link link, Seat seat, Duration hostTimeout, Encryption encryption) {
        this.seat = seat;
        this.link = new Uplink(link, seat, inbox, hostTimeout, encryption);
    }

    /** The result of the exchange under way. */
    abstract List<byte[]> awaitResult();

    /** Follows this rank's {@code CLOSED} frame. */
    abstract void onClosing(boolean sent);

    /** The job has been aborted. */
    abstract void onAbort(Frame abort);

    /** Takes a frame that only this kind of link carries. It may be repeated after an {@link OutOfMemoryError}. */
    abstract void onOther(Frame frame) throws IOException;

    void onGathered(List<byte[]> contributions) {
        inbox.gathered(contributions);
    }

    Snapshot status() {
        return inbox.status(_ -> true);
    }

    final void start() {
        link.greet();
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public final int rank() {
        return seat.rank();
    }

    @Override
    public final int size() {
        return seat.size();
    }

    @Override
    public final byte[] secret() {
        return link.secret().clone();
    }

    @Override
    public final String hostName() {
        return seat.hostName();
    }

    @Override
    public final boolean singleMachine() {
        return seat.singleMachine();
    }

    @Override
    public final List<byte[]> exchange(byte[] contribution) {
        inbox.checkOnTime();
        link.send(new Frame(Kind.PUT, seat.rank(), 0, contribution));
        return awaitResult();
    }

    @Override
    public void joined() {
        joined = true;
    }

    @Override
    public final void spread(Frame abort) {
        link.send(new Frame(Kind.ABORT, seat.rank(), abort.value(), abort.body()));
        awaitReader(CONFIRM_TIMEOUT_MS);
    }

    @Override
    public final void listen(JobEvents events) {
        inbox.listen(events);
    }

    @Override
    public final void blame(int culprit) {
        if (blamed == culprit) return;
        blamed = culprit;
        link.send(Frame.of(Kind.BLAME, seat.rank(), culprit));
    }

    @Override
    public final void tell(Kind kind, byte[] body) {
        link.send(new Frame(kind, seat.rank(), 0, body));
    }

    @Override
    public final void tellTotals(int series, byte[] body) {
        link.send(new Frame(Kind.TOTALS, seat.rank(), series, body));
    }

    /** Hands over the text that explains this rank's coming exit. Returns false if the other end is out of reach. */
    final boolean failed(int status, String text) {
        return link.send(Frame.of(Kind.FAILED, seat.rank(), status, text));
    }

    @Override
    public final void close(byte[] note, byte[] decisions) {
        if (stopListening()) onClosing(link.send(Ends.closed(seat.rank(), note, decisions)));
    }

    /** Returns false if this rank has closed or failed before. */
    final boolean stopListening() {
        inbox.stopListening();
        return !closed.getAndSet(true);
    }

    final void leave() {
        link.close();
    }

    /** Returns false if the reader still waits for the answer to this rank's close or abort. */
    final boolean awaitReader(long timeoutMs) {
        boolean interrupted = Thread.interrupted();
        Daemons.join(reader, timeoutMs);
        if (interrupted) Thread.currentThread().interrupt();
        return !reader.isAlive();
    }

    @Override
    public final void run() {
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
            case GATHERED -> onGathered(Rendezvous.contributions(frame));
            case REFUSED -> {
                link.expectEnd();
                if (joined) inbox.end(frame.text());
                else inbox.refused(frame.text());
            }
            case STATUS -> {
                if (BitSet.valueOf(frame.body()).get(seat.rank()))
                    link.send(new Frame(Kind.STATUS, seat.rank(), frame.value(), status().encode()));
            }
            case BREAK_CYCLE -> {
                if (BitSet.valueOf(frame.body()).get(seat.rank())) inbox.breakCycle();
            }
            case ABORT -> onAbort(frame);
            case ENDS -> Ends.deliver(frame, seat.rank(), inbox);
            default -> onOther(frame);
        }
    }

    final void printFailure(String trace) {
        System.err.print("rankwire: rank " + seat.rank() + " failed: " + trace);
    }

    static String describe(Frame abort) {
        if (abort.rank() < 0) return "the job was ended: " + abort.text();
        return "rank " + abort.rank() + " aborted the job with status " + abort.value() + ": " + abort.text();
    }
}
