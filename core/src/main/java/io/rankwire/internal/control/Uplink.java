package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A rank's line to its agent or coordinator, which outlasts any one {@link Link}. Any thread may send, and one receives.
 *
 * <p>After a reset it calls again, and goes on by {@link Replay}. If the coordinator has gone, its duties pass to the lowest
 * rank that is left, whose {@link Standby} all call. A rank that is on no coordinator's list any more takes no further part,
 * so whoever is announced as dead is dead to the job.
 */
final class Uplink {
    private static final int STEP_MS = 3_000;
    private static final long RETRY_MS = 50;

    private enum Outcome {
        LINKED,
        /** Nothing listens there, or another process does. */
        REFUSED,
        SILENT,
        GIVEN_UP
    }

    private final Seat seat;
    private final Inbox inbox;
    private final Duration hostTimeout;
    private final Encryption encryption;
    private final long name = ThreadLocalRandom.current().nextLong();
    private volatile Link link;
    private Replay replay = new Replay();

    /** A close or an abort, which a coordinator's successor must hear although it starts with a new {@link Replay}. */
    private @Nullable Frame lastWord;

    private long resumptions;
    private long nextReport = 1;
    private volatile @Nullable Standby standby;

    /** The rank whose process has the coordinator, or -1. */
    private int coordinatorRank;

    /** Whether the end of the link is expected, and so is no news. */
    private volatile boolean leaving;

    /** Whether it only awaits the answer to its close. */
    private volatile boolean closing;

    /** Whether any frame has come, and whether the other end went before one did. */
    private boolean answered;

    private volatile boolean lostUnanswered;

    Uplink(Link link, Seat seat, Inbox inbox, Duration hostTimeout, Encryption encryption) {
        this.encryption = encryption;
        this.link = link;
        this.seat = seat;
        this.inbox = inbox;
        this.hostTimeout = hostTimeout;
        coordinatorRank = seat.origin() == Seat.Origin.RANK_ZERO ? 0 : -1;
    }

    byte[] secret() {
        return link.secret();
    }

    void greet() {
        watch(link);
        String who = seat.launched() ? "" : "\n" + Coordinator.processIdentity() + "\n" + seat.hostName();
        send(Frame.of(Kind.HELLO, seat.rank(), seat.size(), Long.toString(name).concat(who)));
    }

    Standby standBy(Settings settings) {
        var opened = new Standby(settings, link, seat.singleMachine());
        standby = opened;
        return opened;
    }

    /** Returns false if the frame has to wait for a new link, which may never come. */
    synchronized boolean send(Frame frame) {
        if (frame.kind() == Kind.CLOSED) closing = true;
        boolean sent = link.send(frame);
        replay.sent(frame);
        if (frame.kind() == Kind.CLOSED || frame.kind() == Kind.ABORT) lastWord = frame;
        return sent;
    }

    /** The next frame, or null once there will be none. The inbox then knows why, unless the rank is leaving. */
    @Nullable
    Frame receive() {
        for (int attempt = 0; ; ) {
            Frame frame = link.receive();
            if (frame != null) {
                replay.received();
                answered = true;
                return frame;
            }
            try {
                if (leaving || !mend()) return null;
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, attempt++);
            }
        }
    }

    /** Whether the coordinator has gone without a word to this rank, which so never had a seat. */
    boolean wasLostUnanswered() {
        return lostUnanswered;
    }

    /** Has the link's end be no news, though frames may still be sent. */
    void expectEnd() {
        leaving = true;
        Standby open = standby;
        if (open != null) open.close();
    }

    void close() {
        leaving = true;
        link.close();
        expectEnd();
    }

    private boolean mend() {
        Link lost = link;
        Link.Ending ending = lost.ending();
        // A coordinator never closes a live rank's link without a last frame, so then its process has ended.
        boolean refusalIsDeath = ending == Link.Ending.CLOSED || !lost.leavesMachine();
        lost.cutOff();
        long patienceNs = ending == Link.Ending.LOST ? 0 : hostTimeout.toNanos();
        Outcome outcome = call(lost.remoteAddress(), refusalIsDeath, patienceNs, true);
        if (outcome == Outcome.LINKED) {
            noteResumption();
            return true;
        }
        if (leaving) return false;
        // A rank that is closing follows too, or the successor would take its silence for a death.
        Standby ports = standby;
        if (outcome != Outcome.GIVEN_UP
                && ports != null
                && follow(ports, refusalIsDeath && outcome == Outcome.REFUSED, outcome == Outcome.SILENT ? lost : null))
            return true;
        if (closing || leaving) return false;
        String cause = "rank " + seat.rank() + " lost its connection to "
                + (seat.launched() ? "jrun" : "the job's coordinator");
        lostUnanswered = !answered && !seat.launched();
        if (seat.origin() != Seat.Origin.MEETING && !lostUnanswered) System.err.println("rankwire: " + cause);
        inbox.end(cause + ", and the others may have gone on without it");
        expectEnd();
        return false;
    }

    /** Tells the operator of the first, the tenth and so on. */
    private void noteResumption() {
        if (++resumptions != nextReport) return;
        nextReport *= 10;
        System.err.println("rankwire: warning: the link from rank " + seat.rank() + " to "
                + (seat.launched() ? "jrun" : "its coordinator") + " was reset, and has resumed with nothing lost ("
                + resumptions + " so far)");
    }

    /** Finds the coordinator's successor, which may be this rank. {@code silent} is a link to a host that has timed out. */
    private boolean follow(Standby ports, boolean died, @Nullable Link silent) {
        Set<InetAddress> silentHosts = new HashSet<>();
        Set<InetAddress> vacatedHosts = new HashSet<>();
        if (silent != null) silentHosts.add(silent.remoteAddress().getAddress());
        for (int rank = 0; rank < seat.size() && !leaving; rank++) {
            InetSocketAddress address = ports.of(rank);
            if (address == null || rank == coordinatorRank) continue;
            if (inbox.hasEnded(rank)) {
                // A rank whose close was not confirmed may be the successor for those who have not heard of that close.
                // Most that have closed are gone, perhaps with their hosts, so they get no patience.
                InetAddress host = address.getAddress();
                if (!inbox.hasClosed(rank) || silentHosts.contains(host) || vacatedHosts.contains(host)) continue;
                Outcome outcome = call(address, true, 0, false);
                if (outcome == Outcome.SILENT) vacatedHosts.add(host);
                if (outcome != Outcome.LINKED) continue;
                coordinatorRank = rank;
                return true;
            }
            if (rank == seat.rank()) {
                try {
                    address = ports.takeOver(
                            new Coordinator.Succession(seat, ports::of, inbox.ends(), coordinatorRank, died));
                } catch (IOException outOfDescriptors) {
                    return false;
                }
            } else if (silentHosts.contains(address.getAddress())) {
                continue;
            }
            Outcome outcome = call(address, true, hostTimeout.toNanos(), false);
            if (outcome == Outcome.SILENT) silentHosts.add(address.getAddress());
            if (outcome == Outcome.GIVEN_UP) return false;
            if (outcome != Outcome.LINKED) continue;
            coordinatorRank = rank;
            return true;
        }
        return false;
    }

    /** Calls until there is an answer, or the host has been silent for {@code patienceNs}. */
    private Outcome call(InetSocketAddress address, boolean trustRefusal, long patienceNs, boolean resume) {
        long startNs = System.nanoTime();
        do {
            try {
                return dial(address, resume);
            } catch (Handshake.Rejected | Handshake.Foreign another) {
                return Outcome.REFUSED;
            } catch (IOException e) {
                boolean lasting = System.nanoTime() - startNs >= Math.min(patienceNs, Absence.GRACE_NS);
                if (Link.isRefusal(e) && (trustRefusal || lasting)) return Outcome.REFUSED;
            }
            // A process that is being killed may close its port last, and reset the first call.
        } while (!leaving
                && Daemons.sleep(RETRY_MS)
                && System.nanoTime() - startNs < patienceNs + 2 * RETRY_MS * 1_000_000);
        return Outcome.SILENT;
    }

    /** The other process may be paused, so only its kernel has a time to answer in. */
    private Outcome dial(InetSocketAddress address, boolean resume) throws IOException {
        PatientSocket socket = Link.connect(address, STEP_MS);
        Link.keepAlive(socket, hostTimeout);
        Link next = Link.prove(socket, Handshake.Pass.of(secret()), encryption, 0);
        if (!resume) {
            synchronized (this) {
                replay = new Replay();
                link = next;
                greet();
                if (lastWord != null) send(lastWord);
                if (leaving) next.close();
            }
            return Outcome.LINKED;
        }
        watch(next);
        next.send(replay.resume(seat.rank(), name));
        Frame answer = next.receive();
        synchronized (this) {
            if (answer != null && answer.kind() == Kind.RESUME && answer.value() != 0 && replay.covers(answer)) {
                link = next;
                replay.repeat(answer, next::send);
                if (leaving) next.close();
                return Outcome.LINKED;
            }
        }
        next.cutOff();
        if (answer == null) throw new IOException("it was reset again");
        return answer.kind() == Kind.RESUME && answer.value() == 0 ? Outcome.REFUSED : Outcome.GIVEN_UP;
    }

    private void watch(Link watched) {
        try {
            if (!seat.launched()) watched.watchHost(hostTimeout);
        } catch (IOException broken) {
            // Receiving finds that too.
        }
    }
}
