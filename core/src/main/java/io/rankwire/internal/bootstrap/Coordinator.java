package io.rankwire.internal.bootstrap;

import io.rankwire.internal.bootstrap.Frame.Kind;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.RankSets;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@link Rendezvous} from inside a user's process, for jobs that {@code jrun} did not start.
 *
 * <p>The others need it after this process's own rank has closed, so the JVM then waits for them as it exits.
 */
final class Coordinator {
    private static final long FLUSH_TIMEOUT_MS = 2_000;

    private final Listener listener;
    private final Duration joinTimeout;
    private final Duration hostTimeout;
    private final Map<Integer, Outbox> members = new HashMap<>();
    private final BitSet own = new BitSet();
    private final BitSet closed = new BitSet();
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Thread exitHook = new Thread(this::linger, "rankwire-coordinator-exit");
    private final Duration stallWarning;
    private @Nullable Rendezvous rendezvous;
    private @Nullable CoordinatorLookout lookout;
    private int size;

    /** Starts listening. {@code size} is 0 when the first rank to arrive will say it. */
    static Coordinator open(Settings settings, InetAddress address, PortRange ports, byte[] secret, int size)
            throws IOException {
        var coordinator =
                new Coordinator(settings, new Listener(address, ports, secret, settings.get(TransportSettings.TLS)));
        if (size > 0) coordinator.rendezvous(size);
        Runtime.getRuntime().addShutdownHook(coordinator.exitHook);
        coordinator.listener.start(coordinator::serve);
        return coordinator;
    }

    private Coordinator(Settings settings, Listener listener) {
        this.listener = listener;
        this.joinTimeout = settings.get(JobSettings.JOIN_TIMEOUT);
        this.hostTimeout = settings.get(JobSettings.HOST_TIMEOUT);
        this.stallWarning = settings.get(JobSettings.STALL_WARNING);
    }

    int port() {
        return listener.port();
    }

    private void serve(Link link) {
        Frame hello = link.receive();
        if (hello != null && hello.kind() == Kind.REPORT) {
            report(link);
            return;
        }
        Outbox outbox = new Outbox(link::send, link::close);
        String refusal = hello == null || hello.kind() != Kind.HELLO ? "expected a greeting" : admit(hello, outbox);
        if (hello == null || refusal != null) {
            outbox.send(Frame.of(Kind.REFUSED, -1, 0, String.valueOf(refusal)));
            outbox.finish();
            return;
        }
        int rank = hello.rank();
        try {
            link.watchHost(hostTimeout);
        } catch (IOException broken) {
            link.close();
        }
        for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
            if (frame.rank() == rank) handle(frame);
        }
        outbox.finish();
        handle(Frame.of(Kind.DIED, rank, 0));
    }

    private synchronized void report(Link link) {
        if (lookout == null) link.answer("  no rank has joined yet\n");
        else lookout.monitor().report(link::answer);
    }

    synchronized @Nullable String absence(int rank) {
        if (!members.containsKey(rank)) return "has not joined";
        return closed.get(rank) ? "has closed its Job" : rendezvous(size).hasEnded(rank) ? "has ended" : null;
    }

    boolean hasFinished() {
        return finished.getCount() == 0;
    }

    private synchronized @Nullable String admit(Frame hello, Outbox outbox) {
        int rank = hello.rank();
        if (rank < 0 || rank >= hello.value() || hello.value() > Rendezvous.MAX_RANKS) return "no such rank: " + rank;
        Rendezvous meeting = rendezvous(hello.value());
        if (hello.value() != size) {
            return "rank " + rank + " expects " + hello.value() + " ranks, but the job has " + size;
        }
        if (members.putIfAbsent(rank, outbox) != null) {
            return "rank " + rank + " has joined this job before: either two processes have the same rank, or this"
                    + " one was restarted, and then the whole job must be";
        }
        String[] processAndHost = hello.text().split("\n", 2);
        if (processAndHost[0].equals(RendezvousClient.processIdentity())) own.set(rank);
        if (lookout != null) lookout.met(rank, processAndHost[processAndHost.length - 1]);
        meeting.ends().forEach(outbox::send);
        return null;
    }

    private synchronized Rendezvous rendezvous(int ranks) {
        if (rendezvous == null) {
            size = ranks;
            rendezvous = new Rendezvous(ranks, this::broadcast);
            Daemons.start("rankwire-join-timeout", this::enforceJoinTimeout);
            var watcher = new CoordinatorLookout(this, ranks, stallWarning);
            lookout = watcher;
            Daemons.start("rankwire-lookout", () -> watcher.run(listener, ranks));
        }
        return rendezvous;
    }

    private synchronized void handle(Frame frame) {
        Rendezvous meeting = rendezvous(size);
        if (lookout != null) lookout.observe(frame);
        switch (frame.kind()) {
            case ABORT -> abort(frame);
            case FAILED ->
                meeting.died(
                        frame.rank(),
                        "it failed: " + frame.text().lines().findFirst().orElse(""));
            case DIED -> meeting.died(frame.rank(), "its process ended, or its host was cut off");
            default -> meeting.accept(frame);
        }
        if (frame.kind() == Kind.CLOSED) closed.set(frame.rank());
        if (meeting.allEnded()) finish();
    }

    /** This process's ranks hear last, since they halt it. */
    void abort(Frame frame) {
        members.forEach((rank, outbox) -> {
            if (own.get(rank)) return;
            outbox.send(frame);
            outbox.finish();
        });
        members.forEach((rank, outbox) -> {
            if (!own.get(rank)) outbox.await(FLUSH_TIMEOUT_MS);
        });
        broadcast(frame);
        finish();
    }

    private void enforceJoinTimeout() {
        try {
            if (finished.await(joinTimeout.toNanos(), TimeUnit.NANOSECONDS)) return;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        synchronized (this) {
            BitSet missing = new BitSet();
            missing.set(0, size);
            members.keySet().forEach(missing::clear);
            if (missing.isEmpty()) return;
            String reason = RankSets.describe(missing) + " of " + size + " did not join within "
                    + joinTimeout.toSeconds() + " s; see that they start, or raise RANKWIRE_JOIN_TIMEOUT";
            broadcast(Frame.of(Kind.REFUSED, -1, 0, reason));
            finish();
        }
    }

    synchronized void broadcast(Frame frame) {
        for (Outbox outbox : members.values()) outbox.send(frame);
    }

    private void finish() {
        if (finished.getCount() == 0) return;
        listener.close();
        members.values().forEach(Outbox::finish);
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
        Outbox[] outboxes;
        synchronized (this) {
            outboxes = members.values().toArray(new Outbox[0]);
        }
        for (Outbox outbox : outboxes) outbox.await(FLUSH_TIMEOUT_MS);
    }
}
