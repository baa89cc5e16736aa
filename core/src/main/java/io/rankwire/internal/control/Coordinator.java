package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Switchboard.Line;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.RankSets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link Rendezvous} from inside a user's process, for jobs that {@code jrun} did not start.
 *
 * <p>The others need it after this process's own rank has closed, so the JVM then waits for them as it exits.
 *
 * <p>The user's code may fill the heap for a while, so each step can be repeated: see {@link Shortage}. Any other error in
 * one of its threads ends the job, as its first cause.
 */
final class Coordinator {
    private static final long FLUSH_TIMEOUT_MS = 2_000;

    private final Listener listener;
    private final Duration joinTimeout;
    private final Duration hostTimeout;
    private final BitSet joined = new BitSet();
    private final BitSet own = new BitSet();
    private final BitSet closed = new BitSet();
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Thread exitHook = new Thread(this::linger, "rankwire-coordinator-exit");
    private final Duration stallWarning;
    private final Switchboard switchboard;
    private @Nullable Rendezvous rendezvous;
    private @Nullable CoordinatorLookout lookout;

    /** By rank. An array, since walking it allocates nothing. */
    private @Nullable Line[] members = {};

    private int size;
    private long firstJoinNs;

    /** For a caller that was accepted while the listener closed. */
    private String endReason = "the job has ended";

    /**
     * Binds a coordinator's port: on loopback if {@code host} is written so, and else on all interfaces that the user
     * allows, since a host's own name often resolves to 127.0.1.1 there.
     */
    static Listener listener(Settings settings, String host, PortRange ports, byte[] secret, Handshake.Guests guests)
            throws IOException {
        List<InetAddress> addresses = new ArrayList<>();
        if (Machine.isLoopback(host)) {
            addresses.add(InetAddress.getByName(host));
        } else {
            addresses.addAll(Machine.listenAddresses(settings));
            if (!settings.get(NetworkSettings.NET_DEVICES).allowsAll()) addNamed(host, addresses);
        }
        return new Listener(addresses, ports, secret, guests, settings.get(TransportSettings.TLS), true);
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

    /** Starts to serve. {@code size} is 0 when the first rank to arrive will say it. */
    static Coordinator open(Settings settings, Listener listener, int size) throws IOException {
        var coordinator = new Coordinator(settings, listener);
        if (size > 0) coordinator.rendezvous(size);
        Runtime.getRuntime().addShutdownHook(coordinator.exitHook);
        coordinator.switchboard.start();
        listener.start(coordinator::serve);
        return coordinator;
    }

    private Coordinator(Settings settings, Listener listener) throws IOException {
        try {
            switchboard = new Switchboard(this::crash);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        this.listener = listener;
        this.joinTimeout = settings.get(JobSettings.JOIN_TIMEOUT);
        this.hostTimeout = settings.get(JobSettings.HOST_TIMEOUT);
        this.stallWarning = settings.get(JobSettings.STALL_WARNING);
    }

    private void serve(Link link) {
        try {
            Frame first = link.receive();
            if (first == null) link.close();
            else if (first.kind() == Kind.HELLO) serveRank(link, first);
            else answer(link, first);
        } catch (RuntimeException | Error e) {
            crash(e);
            link.cutOff();
        }
    }

    private void serveRank(Link link, Frame hello) {
        try {
            link.watchHost(hostTimeout);
        } catch (IOException broken) {
            // Receiving finds that too.
        }
        String refusal = admit(link, hello);
        if (refusal == null) return;
        link.send(Frame.of(Kind.REFUSED, -1, 0, refusal));
        link.close();
    }

    /** Hears from one rank, and announces its end when its link ends. {@link LostLink} is the other half. */
    private final class Member implements Switchboard.Handler {
        private final int rank;

        Member(int rank) {
            this.rank = rank;
        }

        @Override
        public void onFrame(Frame frame) {
            if (frame.rank() == rank) handle(frame);
        }

        @Override
        public long graceMs(Link link) {
            return link.ending() == Link.Ending.RESET && absence(rank) == null ? LostLink.GRACE_MS : 0;
        }

        @Override
        public void onEnd(Link link) {
            if (link.ending() == Link.Ending.LOST) cutOff(rank, "its connection to the coordinator was lost");
            else handle(Frame.of(Kind.DIED, rank, 0));
        }
    }

    /** Serves a caller that has one question. It asks again or gives up if there is no room to answer. */
    private void answer(Link link, Frame question) {
        try {
            if (question.kind() == Kind.REPORT) {
                report(link);
                return;
            }
            if (question.kind() == Kind.UNREACHABLE
                    && cutOff(question.rank(), "its connection to the coordinator was reset")) link.send(question);
        } catch (OutOfMemoryError e) {
            Shortage.pause(e, 0);
        }
        link.close();
    }

    /** Returns whether the others take the rank for unreachable, and not for dead. */
    private synchronized boolean cutOff(int rank, String cause) {
        if (rank < 0 || !joined.get(rank)) return false;
        Rendezvous meeting = rendezvous(size);
        if (!meeting.hasEnded(rank) && !hasFinished()) {
            System.err.println("rankwire: rank " + rank + " is unreachable: " + cause);
            meeting.unreachable(rank, cause);
        }
        meeting.announce(System.nanoTime());
        if (meeting.allEnded()) finish();
        return meeting.isUnreachable(rank);
    }

    private synchronized void report(Link link) {
        if (lookout == null) link.answer("  no rank has joined yet\n");
        else lookout.monitor().report(link::answer);
    }

    synchronized @Nullable String absence(int rank) {
        if (!joined.get(rank)) return "has not joined";
        if (rendezvous(size).isUnreachable(rank)) return "is unreachable";
        return closed.get(rank) ? "has closed its Job" : rendezvous(size).hasEnded(rank) ? "has ended" : null;
    }

    boolean hasFinished() {
        return finished.getCount() == 0;
    }

    private synchronized @Nullable String admit(Link link, Frame hello) {
        int rank = hello.rank();
        if (hasFinished()) return endReason;
        if (rank < 0 || rank >= hello.value() || hello.value() > Rendezvous.MAX_RANKS) return "no such rank: " + rank;
        Rendezvous meeting = rendezvous(hello.value());
        if (hello.value() != size) {
            return "rank " + rank + " expects " + hello.value() + " ranks, but the job has " + size;
        }
        if (joined.get(rank)) {
            return "rank " + rank + " has joined this job before: either two processes have the same rank, or this"
                    + " one was restarted, and then the whole job must be";
        }
        Line line = switchboard.add(link, new Member(rank));
        joined.set(rank);
        members[rank] = line;
        byte[] timeout =
                ByteBuffer.allocate(Long.BYTES).putLong(joinTimeout.toNanos()).array();
        line.send(new Frame(Kind.WELCOME, rank, 0, timeout));
        String[] processAndHost = hello.text().split("\n", 2);
        if (processAndHost[0].equals(RendezvousClient.processIdentity())) own.set(rank);
        if (lookout != null) lookout.met(rank, processAndHost[processAndHost.length - 1]);
        meeting.catchUp(line::send);
        return null;
    }

    private synchronized Rendezvous rendezvous(int ranks) {
        if (rendezvous == null) {
            size = ranks;
            members = new Line[ranks];
            firstJoinNs = System.nanoTime();
            rendezvous = new Rendezvous(IntStream.range(0, ranks).toArray(), this::send);
            var watcher = new CoordinatorLookout(this, ranks, stallWarning);
            lookout = watcher;
            Daemons.start("rankwire-lookout", () -> {
                try {
                    watcher.run(listener, ranks);
                } catch (RuntimeException | Error e) {
                    crash(e);
                }
            });
        }
        return rendezvous;
    }

    private synchronized void handle(Frame frame) {
        if (hasFinished()) return;
        Rendezvous meeting = rendezvous(size);
        if (lookout != null) lookout.observe(frame);

        if (frame.kind() == Kind.ABORT) abort(frame);
        else if (frame.kind() == Kind.OVERDUE) refuseAll(meeting.awaited(), frame);
        else if (frame.kind() == Kind.DIED) meeting.died(frame.rank(), "its process ended, or it left the job");
        else if (frame.kind() == Kind.FAILED) meeting.died(frame.rank(), "it failed: " + firstLine(frame));
        else meeting.accept(frame);
        meeting.announce(System.nanoTime());
        if (frame.kind() == Kind.CLOSED) {
            closed.set(frame.rank());
            send(Frame.of(Kind.CLOSED, frame.rank(), 0), frame.rank());
        }
        if (meeting.allEnded()) finish();
    }

    private static String firstLine(Frame frame) {
        return frame.text().lines().findFirst().orElse("");
    }

    /** Ends the job, if it still runs. */
    synchronized void close(String reason) {
        if (hasFinished()) return;
        endReason = reason;
        abort(Frame.of(Kind.ABORT, -1, 1, reason));
    }

    /** This process's ranks hear last, since they may halt it. */
    synchronized void abort(Frame frame) {
        for (int rank = 0; rank < size; rank++) {
            Line line = members[rank];
            if (line == null || own.get(rank)) continue;
            line.send(frame);
            line.finish();
        }
        for (int rank = 0; rank < size; rank++) {
            Line line = members[rank];
            if (line != null && !own.isEmpty() && !own.get(rank)) line.await(FLUSH_TIMEOUT_MS);
        }
        broadcast(frame);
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
        String reason = RankSets.describe(missing) + " of " + size + " did not join within " + overdue.value()
                + " s; see that they start, or raise RANKWIRE_JOIN_TIMEOUT";
        broadcast(Frame.of(Kind.REFUSED, -1, 0, reason));
        finish();
    }

    synchronized void tick(long nowNs) {
        if (hasFinished()) return;
        rendezvous(size).announce(nowNs);
        finishIfAbandoned();
    }

    /** Ranks enforce the join's time-out. This is for when all that came have gone again. */
    private void finishIfAbandoned() {
        if (joined.cardinality() == size || System.nanoTime() - firstJoinNs < joinTimeout.toNanos()) return;
        if (joined.stream().allMatch(rendezvous(size)::hasEnded)) finish();
    }

    void finishIfUnusedAfter(Duration lifetime) {
        try {
            if (finished.await(lifetime.toNanos(), TimeUnit.NANOSECONDS)) return;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        synchronized (this) {
            if (joined.isEmpty()) close("its token has expired");
        }
    }

    synchronized void broadcast(Frame frame) {
        for (Line line : members) {
            if (line != null) line.send(frame);
        }
    }

    private void send(Frame frame, int rank) {
        Line line = members[rank];
        if (line != null) line.send(frame);
    }

    private void finish() {
        if (hasFinished()) return;
        listener.close();
        switchboard.close();
        for (Line line : members) {
            if (line != null) line.finish();
        }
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

    private void linger() {
        synchronized (this) {
            if (rendezvous != null && !hasFinished()) rendezvous.announceNow();
            boolean leftInGoodOrder = !own.isEmpty() && own.stream().allMatch(closed::get);
            if (!leftInGoodOrder && finished.getCount() > 0) return;
        }
        try {
            finished.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        flush();
    }

    private void flush() {
        @Nullable Line[] lines;
        synchronized (this) {
            lines = members.clone();
        }
        for (Line line : lines) {
            if (line != null) line.await(FLUSH_TIMEOUT_MS);
        }
    }
}
