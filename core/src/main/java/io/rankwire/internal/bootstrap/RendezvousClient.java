package io.rankwire.internal.bootstrap;

import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.internal.bootstrap.Frame.Kind;
import io.rankwire.internal.status.Census;
import io.rankwire.internal.status.Snapshot;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.ProtocolException;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** A rank's end of the link to its {@code jrun} agent or to a coordinator. */
final class RendezvousClient implements Bootstrap, Runnable {
    private static final long CONFIRM_TIMEOUT_MS = 10_000;

    /** What a rank knows before it connects. {@code launched} means by {@code jrun}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Seat(int rank, int size, byte[] secret, String hostName, boolean singleMachine, boolean launched) {}

    private final Link link;
    private final Seat seat;
    private final Inbox inbox = new Inbox();
    private final AtomicBoolean closed = new AtomicBoolean();

    private final Thread reader = new Thread(this, "rankwire-events");
    private volatile int blamed = -1;

    RendezvousClient(Link link, Seat seat) {
        this.link = link;
        this.seat = seat;
    }

    static String processIdentity() {
        ProcessHandle self = ProcessHandle.current();
        return Machine.name() + "/" + self.pid() + "/" + System.identityHashCode(RendezvousClient.class);
    }

    RendezvousClient start() {
        link.send(Frame.of(
                Kind.HELLO, seat.rank, seat.size, seat.launched ? "" : processIdentity() + "\n" + seat.hostName));
        reader.setDaemon(true);
        reader.start();
        return this;
    }

    @Override
    public int rank() {
        return seat.rank;
    }

    @Override
    public int size() {
        return seat.size;
    }

    @Override
    public byte[] secret() {
        return seat.secret.clone();
    }

    @Override
    public String hostName() {
        return seat.hostName;
    }

    @Override
    public boolean singleMachine() {
        return seat.singleMachine;
    }

    @Override
    public boolean launched() {
        return seat.launched;
    }

    @Override
    public List<byte[]> exchange(byte[] contribution) {
        link.send(new Frame(Kind.PUT, seat.rank, 0, contribution));
        try {
            return inbox.awaitResult();
        } catch (RankwireException e) {
            if (e instanceof RankFailedException lost) blame(lost.ranks().getFirst());
            // This rank will never close a Job, so leaving is how the others hear of it.
            if (!seat.launched) link.close();
            throw e;
        }
    }

    @Override
    public void listen(JobEvents events) {
        inbox.listen(events);
    }

    @Override
    public void blame(int culprit) {
        if (blamed == culprit) return;
        blamed = culprit;
        link.send(Frame.of(Kind.BLAME, seat.rank, culprit));
    }

    @Override
    public void tell(Kind kind, byte[] body) {
        link.send(new Frame(kind, seat.rank, 0, body));
    }

    /** Hands the launcher the text that explains this rank's coming exit. */
    void failed(int status, String text) {
        link.send(Frame.of(Kind.FAILED, seat.rank, status, text));
    }

    @Override
    public void fail(Throwable cause) {
        var trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        if (!seat.launched) System.err.print("rankwire: rank " + seat.rank + " failed: " + trace);
        failed(1, trace.toString());
        closed.set(true);
        inbox.stopListening();
        if (!seat.launched) link.close();
    }

    @Override
    public void abort(int status, String reason) {
        Frame abort = Frame.of(Kind.ABORT, seat.rank, status, reason);
        System.out.flush();
        link.send(abort);
        // A coordinator echoes the frame, and the reader halts on it.
        if (!seat.launched) Daemons.join(reader, CONFIRM_TIMEOUT_MS);
        halt(abort);
    }

    @Override
    public void close(byte[] note) {
        if (closed.getAndSet(true)) return;
        inbox.stopListening();
        link.send(new Frame(Kind.CLOSED, seat.rank, 0, note));
        // The agent reads to the end of the link before it reports an exit, and the link serves until then.
        if (seat.launched) return;
        boolean interrupted = Thread.interrupted();
        Daemons.join(reader, CONFIRM_TIMEOUT_MS);
        link.close();
        if (interrupted) Thread.currentThread().interrupt();
    }

    /** Reads until this rank's close is confirmed, and no longer: a JVM's exit waits 300 ms for a thread in a read. */
    @Override
    public void run() {
        try {
            for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
                if (frame.kind() == Kind.CLOSED && frame.rank() == seat.rank) return;
                handle(frame);
            }
        } catch (ProtocolException damaged) {
            inbox.refused(damaged.toString());
        }
        link.close();
        String cause = seat.launched ? "the connection to jrun was lost" : "the job's coordinator was lost";
        // Nothing more will be heard of any rank, and waiting on one could be for ever.
        for (int rank = 0; rank < seat.size; rank++) {
            if (rank != seat.rank) inbox.died(rank, cause);
        }
        if (seat.size == 1) inbox.refused(cause);
    }

    private void handle(Frame frame) throws ProtocolException {
        boolean aboutPeer = frame.rank() >= 0 && frame.rank() < seat.size && frame.rank() != seat.rank;
        switch (frame.kind()) {
            case GATHERED -> inbox.gathered(Collections.unmodifiableList(Fields.split(frame.body())));
            case REFUSED -> inbox.refused(frame.text());
            case STATUS -> {
                if (BitSet.valueOf(frame.body()).get(seat.rank))
                    link.send(new Frame(Kind.STATUS, seat.rank, frame.value(), status().encode()));
            }
            case BREAK_CYCLE -> {
                if (BitSet.valueOf(frame.body()).get(seat.rank)) inbox.breakCycle();
            }
            case ABORT -> halt(frame);
            case DIED -> {
                if (aboutPeer) inbox.died(frame.rank(), frame.text());
            }
            case CLOSED -> {
                if (aboutPeer) inbox.closed(frame.rank(), frame.body());
            }
            default -> throw new ProtocolException("unexpected frame " + frame.kind());
        }
    }

    private Snapshot status() {
        if (!seat.launched || LaunchedRank.hasJoined()) return inbox.status(_ -> true);
        return Snapshot.of("has not called Rankwire.join()", new Census(Set.of(), _ -> true).places());
    }

    private void halt(Frame abort) {
        if (!seat.launched && abort.rank() == seat.rank) {
            System.err.println("rankwire: rank " + abort.rank() + " aborted the job: " + abort.text());
        }
        Runtime.getRuntime().halt(abort.value());
    }
}
