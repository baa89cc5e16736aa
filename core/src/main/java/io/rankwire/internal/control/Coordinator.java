package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Switchboard.Line;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.status.RankSets;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link Rendezvous} from inside a user's process: for a job that {@code jrun} did not start, or for a meeting at a
 * {@link Venue}. A job's first coordinator also keeps its {@link Lobby}. {@link Uplink} is the other half.
 *
 * <p>The user's code may fill the heap for a while, so each step can be repeated: see {@link Shortage}. Any other error in
 * one of its threads ends the job, as its first cause.
 */
final class Coordinator implements Lobby.Keeper {
    /** The value of a {@code PUT} whose body is a {@link Standby}'s entry. */
    static final int LAST_EXCHANGE = 1;

    static final String GIVEN_UP = "this rank was given up for lost, and the others may have gone on without it";

    /** Ranks mostly close together. So long an exiting JVM waits for the others, to spare them a succession. */
    private static final long LINGER_MS = 1_000;

    private static final long LOOK_NS = 50_000_000;

    /**
     * What a rank knows when it takes over.
     *
     * @param predecessor the rank whose process had the coordinator, or -1
     * @param died whether that process is known to have ended, which also shows that the network is whole
     */
    record Succession(
            Seat seat,
            IntFunction<@Nullable InetSocketAddress> standbys,
            List<Frame> ends,
            int predecessor,
            boolean died) {}

    private final Listener listener;
    private final Duration joinTimeout;
    private final Duration hostTimeout;
    private final Duration stallWarning;
    private final BitSet own = new BitSet();
    private final BitSet closed = new BitSet();
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Thread exitHook = new Thread(this::linger, "rankwire-coordinator-exit");
    private final Switchboard switchboard;
    private final Lobby lobby = new Lobby(this);

    /** For a meeting: how long it waits for each next rank. Otherwise 0. */
    private final long patienceNs;

    private @Nullable Rendezvous rendezvous;
    private @Nullable CoordinatorLookout lookout;
    private Attendance ranks;
    private long firstJoinNs;
    private long lastJoinNs;
    private int standbys;

    /** Whether the job has joined: here, at a predecessor, or before this process replaced rank 0. */
    private boolean underWay;

    private boolean successor;
    private boolean lobbyOnly;

    /** For a caller that was accepted while the listener closed. */
    private String endReason = "the job has ended";

    /** Starts to serve a job. {@code size} is 0 when the first rank to arrive will say it. */
    static Coordinator open(Settings settings, Listener listener, int size) throws IOException {
        return new Coordinator(settings, listener, 0).listen(size);
    }

    static Coordinator openMeeting(Settings settings, Listener listener, int size, long patienceNs) throws IOException {
        return new Coordinator(settings, listener, patienceNs).listen(size);
    }

    /** Takes over from a coordinator that is gone. The caller passes the listener's links to {@link #serve}. */
    static Coordinator succeed(Settings settings, Listener listener, Succession succession) throws IOException {
        var coordinator = new Coordinator(settings, listener, succession.seat.origin() == Seat.Origin.MEETING ? 1 : 0);
        coordinator.takeOver(succession);
        coordinator.start();
        return coordinator;
    }

    static String processIdentity() {
        return Machine.name() + "/" + ProcessHandle.current().pid() + "/" + System.identityHashCode(Coordinator.class);
    }

    private Coordinator(Settings settings, Listener listener, long patienceNs) throws IOException {
        try {
            switchboard = new Switchboard(this::crash);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        this.listener = listener;
        this.patienceNs = patienceNs;
        joinTimeout = settings.get(JobSettings.JOIN_TIMEOUT);
        hostTimeout = settings.get(JobSettings.HOST_TIMEOUT);
        stallWarning = settings.get(JobSettings.STALL_WARNING);
        ranks = new Attendance(0, hostTimeout);
    }

    private Coordinator listen(int size) {
        if (size > 0) rendezvous(size);
        start();
        listener.start(this::serve);
        return this;
    }

    private void start() {
        try {
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // Another rank will take over.
        }
        switchboard.start();
    }

    private synchronized void takeOver(Succession succession) {
        underWay = true;
        successor = true;
        lobby.close("the job's coordinator has moved, and this one takes no newcomers");
        Rendezvous meeting = rendezvous(succession.seat.size());
        meeting.keepMarks();
        for (Frame end : succession.ends) {
            if (end.kind() == Kind.CLOSED) meeting.accept(Ends.closed(end.rank(), new byte[0], end.body()));
            else if (end.kind() == Kind.DIED) meeting.died(end.rank(), end.text());
            else meeting.unreachable(end.rank(), end.text());
            closed.set(end.rank(), end.kind() == Kind.CLOSED);
        }
        if (succession.predecessor >= 0 && succession.died) died(succession.predecessor);
        else if (succession.predecessor >= 0) cutOff(succession.predecessor);
        for (int rank = 0; rank < ranks.size(); rank++) {
            ranks.noteStandby(rank, succession.standbys.apply(rank));
            if (!meeting.hasEnded(rank)) ranks.noteAbsent(rank, succession.died);
        }
        tick(System.nanoTime());
    }

    boolean isMeeting() {
        return patienceNs != 0;
    }

    void serve(Link link) {
        try {
            Frame first = link.receive();
            if (first != null && first.kind() == Kind.RESUME) {
                watch(link);
                if (resume(link, first)) return;
                first = link.receive();
            }
            if (first == null) link.close();
            else if (first.kind() == Kind.HELLO) serveRank(link, first);
            else if (first.kind() == Kind.REPORT) report(link);
            else lobby.serve(watch(link), first);
        } catch (OutOfMemoryError e) {
            link.cutOff(); // The caller tries again.
        } catch (RuntimeException | Error e) {
            crash(e);
            link.cutOff();
        }
    }

    private Link watch(Link link) {
        try {
            link.watchHost(hostTimeout);
        } catch (IOException broken) {
            // Receiving finds that too.
        }
        return link;
    }

    private void serveRank(Link link, Frame hello) {
        Frame answer = admit(watch(link), hello);
        if (answer == null) return;
        link.send(answer);
        link.close();
    }

    /** Returns false if the link's very first frame was lost, and comes now. */
    private synchronized boolean resume(Link link, Frame theirs) {
        Attendee attendee = ranks.of(theirs.rank());
        boolean known = attendee != null && attendee.name == Replay.nameIn(theirs);
        if (!known && Replay.countIn(theirs) == 0) {
            link.send(new Replay().resume(theirs.rank(), 0));
            return false;
        }
        if (attendee == null || !known) {
            link.send(Frame.of(Kind.RESUME, theirs.rank(), 0));
        } else if (!attendee.replay.covers(theirs)
                || (rendezvous(0).hasEnded(attendee.rank) && !closed.get(attendee.rank))) {
            link.send(Frame.of(Kind.REFUSED, -1, 0, GIVEN_UP));
        } else {
            link.send(attendee.replay.resume(attendee.rank, attendee.name));
            if (hasFinished()) attendee.replay.repeat(theirs, link::send);
            else attendee.replay.repeat(theirs, attach(attendee, link)::send);
            if (!hasFinished()) return true;
        }
        link.close();
        return true;
    }

    private Line attach(Attendee attendee, Link link) {
        Line line = switchboard.add(link, new Switchboard.Handler() {
            @Override
            public void onFrame(Frame frame) {
                hear(attendee, link, frame);
            }

            @Override
            public void onEnd(Link ended) {
                linkEnded(attendee, link);
            }
        });
        if (attendee.line != null) attendee.line.cutOff();
        attendee.line = line;
        attendee.link = link;
        ranks.noteSettled(attendee.rank);
        return line;
    }

    private synchronized void hear(Attendee attendee, Link link, Frame frame) {
        if (!link.equals(attendee.link)) return;
        if (frame.rank() == attendee.rank) handle(frame, link);
        attendee.replay.received();
    }

    private synchronized void linkEnded(Attendee attendee, Link link) {
        if (!link.equals(attendee.link)
                || hasFinished()
                || lobbyOnly
                || rendezvous(0).hasEnded(attendee.rank)) return;
        switch (link.ending()) {
            case CLOSED -> died(attendee.rank);
            case LOST -> cutOff(attendee.rank);
            case RESET -> ranks.noteAbsent(attendee.rank, !link.leavesMachine());
        }
        announce();
    }

    private void died(int rank) {
        rendezvous(0).died(rank, "its process ended, or it left the job");
    }

    private void cutOff(int rank) {
        if (rendezvous(0).hasEnded(rank)) return;
        String cause = "its connection to the coordinator was lost";
        if (!isMeeting()) System.err.println("rankwire: rank " + rank + " is unreachable: " + cause);
        rendezvous(0).unreachable(rank, cause);
    }

    private void announce() {
        rendezvous(0).announce(System.nanoTime());
        if (rendezvous(0).allEnded() && !lobby.leadsToRanks()) finish();
    }

    private synchronized void report(Link link) {
        if (lobbyOnly) link.answer("  this process has replaced rank 0, and cannot see where the ranks are\n");
        else if (lookout == null) link.answer("  no rank has joined yet\n");
        else lookout.monitor().report(link::answer);
    }

    synchronized @Nullable String absence(int rank) {
        if (rendezvous(0).isUnreachable(rank)) return "is unreachable";
        if (closed.get(rank)) return "has closed its Job";
        return rendezvous(0).hasEnded(rank) ? "has ended" : ranks.of(rank) == null ? "has not joined" : null;
    }

    boolean hasFinished() {
        return finished.getCount() == 0;
    }

    /** Returns null, or the only frame that the caller gets. */
    private synchronized @Nullable Frame admit(Link link, Frame hello) {
        int rank = hello.rank();
        String[] lines = hello.text().split("\n", 3);
        if (hasFinished()) return refusal(endReason);
        if (rank == Arrival.ANYWHERE) return Frame.of(Kind.LATE, rank, 0);
        if (rank < 0 || rank >= hello.value() || hello.value() > Rendezvous.MAX_RANKS || lines.length < 3)
            return refusal("no such rank: " + rank);
        Rendezvous meeting = rendezvous(hello.value());
        if (hello.value() != ranks.size())
            return refusal("rank " + rank + " expects " + hello.value() + " ranks, but the job has " + ranks.size());
        if (successor && meeting.hasEnded(rank)) return refusal(GIVEN_UP);
        if (lobbyOnly || (underWay && !successor && (meeting.hasEnded(rank) || ranks.isAbsent(rank))))
            return Frame.of(Kind.LATE, rank, 0);
        if (ranks.of(rank) != null) {
            return refusal(
                    "rank " + rank + " has joined this job before: either two processes have the same rank, or this"
                            + " one was restarted before all ranks had joined, and then the whole job must be");
        }
        var attendee = new Attendee(rank, Long.parseLong(lines[0]));
        attendee.replay.received();
        attach(attendee, link);
        ranks.add(attendee);
        lastJoinNs = System.nanoTime();
        attendee.send(new Frame(
                Kind.WELCOME,
                rank,
                0,
                ByteBuffer.allocate(Long.BYTES).putLong(joinTimeout.toNanos()).array()));
        if (lines[1].equals(processIdentity())) own.set(rank);
        if (lookout != null) lookout.met(rank, lines[2]);
        meeting.catchUp(rank, attendee::send);
        return null;
    }

    private static Frame refusal(String reason) {
        return Frame.of(Kind.REFUSED, -1, 0, reason);
    }

    /** Only a rank of a job that is under way looks for guests. So if no job has joined here, these ranks were restarted. */
    @Override
    public synchronized boolean onLook(int[] vacant) {
        if (underWay || hasFinished()) return false;
        underWay = true;
        lobbyOnly = true;
        ranks.broadcast(Frame.of(Kind.LATE, -1, 0));
        ranks.finish();
        return false;
    }

    /** Until a restarted rank 0 has been taken in, the job lives on in ranks of which it knows nothing. */
    @Override
    public synchronized void onDeserted() {
        boolean over = lobbyOnly ? lobby.hasTakenAnyIn() : rendezvous != null && rendezvous.allEnded();
        if (over && !lobby.leadsToRanks()) finish();
    }

    /** {@code size} counts only for the first call. */
    private synchronized Rendezvous rendezvous(int size) {
        if (rendezvous == null) {
            ranks = new Attendance(size, hostTimeout);
            firstJoinNs = System.nanoTime();
            lastJoinNs = firstJoinNs;
            rendezvous = new Rendezvous(IntStream.range(0, size).toArray(), ranks::send);
            var watcher = new CoordinatorLookout(this, size, stallWarning);
            lookout = watcher;
            Daemons.start("rankwire-lookout", () -> {
                try {
                    watcher.run(listener, size);
                } catch (RuntimeException | Error e) {
                    crash(e);
                }
            });
        }
        return rendezvous;
    }

    private void handle(Frame frame, Link link) {
        if (hasFinished() || lobbyOnly) return;
        Rendezvous meeting = rendezvous(0);
        if (lookout != null) lookout.observe(frame);
        if (frame.kind() == Kind.PUT && frame.value() == LAST_EXCHANGE) {
            ranks.noteStandby(
                    frame.rank(),
                    Standby.decode(frame.body(), link.remoteAddress().getAddress()));
            underWay |= ++standbys >= ranks.size();
        }
        if (frame.kind() == Kind.ABORT) abort(frame);
        else if (frame.kind() == Kind.OVERDUE) refuseAll(meeting.awaited(), frame);
        else if (frame.kind() == Kind.FAILED)
            meeting.died(
                    frame.rank(),
                    "it failed: " + frame.text().lines().findFirst().orElse(""));
        else meeting.accept(frame);
        meeting.announce(System.nanoTime());
        if (frame.kind() == Kind.CLOSED) {
            closed.set(frame.rank());
            ranks.send(Frame.of(Kind.CLOSED, frame.rank(), 0), frame.rank());
        }
        announce();
    }

    /** Ends the job, if it still runs. */
    synchronized void close(String reason) {
        if (hasFinished()) return;
        endReason = reason;
        abort(Frame.of(Kind.ABORT, -1, 1, reason));
    }

    /** Breaks up a meeting that has not joined. */
    synchronized void dismiss() {
        if (hasFinished()) return;
        ranks.broadcast(refusal("not all ranks came to the meeting"));
        finish();
    }

    /** This process's ranks hear last, since they may halt it. */
    synchronized void abort(Frame frame) {
        for (int rank = own.nextClearBit(0); rank < ranks.size(); rank = own.nextClearBit(rank + 1)) {
            Attendee attendee = ranks.of(rank);
            if (attendee == null) continue;
            attendee.send(frame);
            attendee.finish();
        }
        for (int rank = own.nextClearBit(0); rank < ranks.size() && !own.isEmpty(); rank = own.nextClearBit(rank + 1))
            ranks.flush(rank);
        lobby.tellAdmitted(frame);
        for (int rank = own.nextSetBit(0); rank >= 0; rank = own.nextSetBit(rank + 1)) ranks.send(frame, rank);
        finish();
    }

    private void crash(Throwable error) {
        Shortage.dropReserve();
        for (int attempt = 0; ; attempt++) {
            try {
                System.err.print(Shortage.describe("rankwire: the job's coordinator failed: ", error));
                close("its coordinator failed: " + error);
                return;
            } catch (OutOfMemoryError e) {
                if (attempt == 0) Shortage.printLastWords();
                Shortage.pause(e, attempt);
            }
        }
    }

    /** Ends a join for which one rank has waited long enough, unless its result is on its way. */
    private void refuseAll(BitSet missing, Frame overdue) {
        if (missing.get(overdue.rank())) return;
        ranks.broadcast(refusal(RankSets.describe(missing) + " of " + ranks.size() + " did not join within "
                + overdue.value() + " s; see that they start, or raise RANKWIRE_JOIN_TIMEOUT"));
        finish();
    }

    synchronized void tick(long nowNs) {
        if (hasFinished() || lobbyOnly) return;
        ranks.lookForAbsent(nowNs, this::died, this::cutOff);
        announce();
        if (underWay || ranks.count() == ranks.size()) return;
        if (isMeeting() && nowNs - lastJoinNs > patienceNs) dismiss();
        // Ranks enforce the join's time-out. This is for when all that came have gone again.
        if (nowNs - firstJoinNs > joinTimeout.toNanos()
                && IntStream.range(0, ranks.size()).allMatch(rank -> absence(rank) != null)) finish();
    }

    void finishIfUnusedAfter(Duration lifetime) {
        if (awaitFinish(lifetime.toNanos())) return;
        synchronized (this) {
            if (ranks.count() == 0) close("its token has expired");
        }
    }

    synchronized void broadcast(Frame frame) {
        ranks.broadcast(frame);
    }

    private void finish() {
        if (hasFinished()) return;
        listener.close();
        switchboard.close();
        ranks.finish();
        lobby.close(endReason);
        finished.countDown();
        Daemons.start("rankwire-coordinator-end", () -> {
            flush();
            try {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            } catch (IllegalStateException exiting) {
                // The hook is running, and returns now.
            }
        });
    }

    /** After its own ranks have closed, an exiting JVM waits for the others: briefly if one of them can take over. */
    private void linger() {
        boolean replaceable;
        synchronized (this) {
            if (rendezvous != null && !hasFinished()) rendezvous.announceNow();
            boolean leftInGoodOrder = !own.isEmpty() && own.stream().allMatch(closed::get);
            if (!leftInGoodOrder && !hasFinished()) return;
            replaceable = underWay && (successor || ranks.allStandBy());
        }
        if (!awaitFinish(TimeUnit.MILLISECONDS.toNanos(LINGER_MS)) && !replaceable) {
            System.err.println(
                    "rankwire: warning: this process coordinates the job, and stays until the other ranks have"
                            + " closed, since not all of them have a port to take over on (RANKWIRE_PORT_RANGE)");
            awaitFinish(Long.MAX_VALUE);
        }
        // A rank without a link has not heard of the closes here, and would take them for deaths.
        for (long startNs = System.nanoTime(); awaitsRanks() && System.nanoTime() - startNs < hostTimeout.toNanos(); ) {
            if (awaitFinish(LOOK_NS)) break;
        }
        synchronized (this) {
            if (rendezvous != null && !hasFinished()) rendezvous.announceNow();
            flush();
        }
    }

    private synchronized boolean awaitsRanks() {
        return ranks.anyAbsent();
    }

    private boolean awaitFinish(long timeoutNs) {
        try {
            return finished.await(timeoutNs, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private void flush() {
        for (int rank = 0; rank < ranks.size(); rank++) ranks.flush(rank);
    }
}
