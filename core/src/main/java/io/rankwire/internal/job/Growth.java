package io.rankwire.internal.job;

import static java.util.Objects.requireNonNull;

import io.rankwire.Communicator;
import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.WaitInterruptedException;
import io.rankwire.WaitTimeoutException;
import io.rankwire.internal.api.comm.Recovery;
import io.rankwire.internal.api.comm.Recovery.Call;
import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Guest;
import io.rankwire.internal.control.Invitation;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.status.RankSets;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code repair} or {@code grow}, and the newcomers' side of it. Each decision is an agreement, so all survivors
 * take the same way whoever dies:
 *
 * <ol>
 *   <li>The first survivor waits at the lobby for guests, and opens a meeting. The survivors agree on that, and on who is lost.
 *   <li>It invites the guests, and all join the meeting as a new {@link Cohort}.
 *   <li>The survivors agree on whether they all have. If not, they close it and start again.
 *   <li>The new cohort agrees on who is in it. A guest that finds no survivor there goes back to the lobby.
 * </ol>
 */
final class Growth {
    private static final long LOOK_NS = 20_000_000;

    /** A guest that reaches the lobby but not the ranks would else be taken in, lost and taken in again for ever. */
    private static final int MAX_INVITATIONS = 10;

    /** A vote in step 1 is empty but for the first survivor's: | a digest of who is lost 4 |, and its invitation if anyone came. */
    private static final byte[] NO_PROPOSAL = {};

    private final RankJob job;
    private final Cohort cohort;
    private final Doorway doorway;
    private final Communicator comm;
    private final Recovery recovery;
    private final MeetingCall call;

    /** The members that an agreement has left out, or that this rank knows to be gone. */
    private final BitSet lost = new BitSet();

    private int attempt;
    private @Nullable RuntimeException lastFailure;

    Growth(MeetingCall call) {
        this.call = call;
        job = call.job();
        cohort = call.cohort();
        comm = call.comm();
        recovery = call.recovery();
        doorway = job.doorway();
    }

    Communicator run() {
        if (cohort.isForeign())
            throw new IllegalArgumentException(
                    call.title() + ": it came from a port, so it has no job of its own to take processes from");
        while (true) {
            Communicator result = decideOnce();
            if (result != null) return result;
        }
    }

    /** Returns null if it has to be tried again. */
    private @Nullable Communicator decideOnce() {
        lost.or(recovery.lost(call.kind()));
        List<Guest> guests = lost.nextClearBit(0) == comm.rank() ? awaitGuests() : null;
        Doorway.Opening opening = guests == null || guests.isEmpty() ? null : open(guests);
        Invitation invitation = null;
        try {
            SortedMap<Integer, ByteBuffer> votes =
                    recovery.vote(call.kind(), guests == null ? NO_PROPOSAL : proposal(opening));
            lost.set(0, comm.size());
            votes.keySet().forEach(lost::clear);
            if (call.kind() == Call.GROW && !lost.isEmpty()) throw lostRanks();
            if (call.kind() == Call.REPAIR && lost.isEmpty()) return renewed();
            ByteBuffer proposal = requireNonNull(votes.get(votes.firstKey()));
            if (!proposal.hasRemaining() || proposal.getInt() != digest()) return null;
            if (!proposal.hasRemaining() && call.kind() == Call.GROW) return comm;
            if (!proposal.hasRemaining()) throw timedOut();
            invitation = Invitation.decode(proposal);
        } finally {
            // Another rank may have taken itself for the first, and have been left out.
            if (opening != null && !opening.invitation().equals(invitation))
                opening.dismissal().run();
        }
        if (guests != null && opening != null && opening.invitation().equals(invitation)) invite(guests, invitation);
        attempt++;
        Communicator result = meet(invitation);
        if (result != null && guests != null && call.kind() == Call.REPAIR) reportSpares(guests);
        return result;
    }

    /** A launcher cannot tell by itself which of its failures a spare has made good. */
    private void reportSpares(List<Guest> guests) {
        int[] places = vacantPlaces();
        int[] filled = IntStream.range(0, Math.min(places.length, guests.size()))
                .filter(i -> guests.get(i).arrival().place() != places[i])
                .map(i -> places[i])
                .toArray();
        if (filled.length > 0) doorway.lobby().filled(filled);
    }

    private int[] vacantPlaces() {
        return lost.stream()
                .map(member -> cohort.placeOf(recovery.rankOf(member)))
                .toArray();
    }

    private Doorway.@Nullable Opening open(List<Guest> guests) {
        int size = call.kind() == Call.GROW ? comm.size() + guests.size() : comm.size();
        try {
            return doorway.open(cohort, guests, size, job.home.secret(), attempt);
        } catch (RankwireException noPort) {
            failed(noPort);
            return null;
        }
    }

    private byte[] proposal(Doorway.@Nullable Opening opening) {
        byte[] invitation = opening == null ? new byte[0] : opening.invitation().encode();
        return ByteBuffer.allocate(Integer.BYTES + invitation.length)
                .putInt(digest())
                .put(invitation)
                .array();
    }

    private int digest() {
        return Arrays.hashCode(lost.stream().toArray()) * 31 + lost.cardinality();
    }

    /** The guests in the order of their ranks to be, or none once the time is up. */
    private List<Guest> awaitGuests() {
        for (boolean first = attempt == 0; first || call.leftNs() > 0; first = false) {
            lost.or(recovery.lost(call.kind()));
            if (lost.isEmpty() == (call.kind() == Call.REPAIR)) break;
            int[] places = vacantPlaces();
            LobbyVisitor.Sight sight = doorway.lobby().look(places);
            List<Guest> guests = new ArrayList<>(sight.guests());
            guests.removeIf(this::refuses);
            if (call.kind() == Call.REPAIR) guests = seat(guests, places, sight.replacementsCome());
            if (!guests.isEmpty()) return guests;
            if (call.leftNs() > 0) doorway.scheduler.park(Math.min(LOOK_NS, call.leftNs()));
            if (Thread.currentThread().isInterrupted())
                throw new WaitInterruptedException(
                        call.title() + ": interrupted; the other ranks still wait for this one");
        }
        return List.of();
    }

    private boolean refuses(Guest guest) {
        String objection = doorway.objection(guest, false);
        if (objection != null) doorway.lobby().refuse(guest, objection);
        return objection != null;
    }

    /** A guest for each vacant place, or none. A place gets its own replacement, and anyone only if no such is on its way. */
    static List<Guest> seat(List<Guest> waiting, int[] places, boolean replacementsCome) {
        @Nullable Guest[] seated = new Guest[places.length];
        List<Guest> spare = new ArrayList<>();
        Map<Integer, Integer> vacancies = new HashMap<>();
        for (int i = 0; i < places.length; i++) {
            if (places[i] != Arrival.ANYWHERE) vacancies.put(places[i], i);
        }
        for (Guest guest : waiting) {
            Integer vacancy = vacancies.remove(guest.arrival().place());
            if (vacancy != null) seated[vacancy] = guest;
            else spare.add(guest);
        }
        // Those with a place of their own come last, since its loss may be about to be noticed.
        spare.sort(Comparator.comparing(guest -> guest.arrival().place() != Arrival.ANYWHERE));
        List<Guest> all = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            Guest own = seated[i];
            if (own == null && (spare.isEmpty() || (replacementsCome && places[i] != Arrival.ANYWHERE)))
                return List.of();
            all.add(own != null ? own : spare.removeFirst());
        }
        return all;
    }

    private void invite(List<Guest> guests, Invitation invitation) {
        int rank = -1;
        for (int i = 0; i < guests.size(); i++) {
            rank = call.kind() == Call.GROW ? comm.size() + i : lost.nextSetBit(rank + 1);
            doorway.lobby().invite(guests.get(i), invitation.forRank(rank));
        }
    }

    private @Nullable Communicator meet(Invitation invitation) {
        Doorway.Entry entry = null;
        try {
            entry = doorway.enter(
                    invitation.forRank(comm.rank()),
                    Invitation.secret(job.home.secret(), invitation.nonce()),
                    name(),
                    false);
        } catch (RankwireException | IllegalArgumentException e) {
            failed(e);
        }
        boolean agreed = false;
        try {
            agreed = recovery.agree(call.kind(), entry != null);
        } finally {
            if (entry != null && !agreed) entry.cohort().close();
        }
        if (entry == null || !agreed) return null;
        entry.cohort().binding = true;
        Recovery.of(entry.world()).vote(Call.JOIN, new byte[] {1});
        return entry.world();
    }

    /** Names would grow with each repair. */
    private String name() {
        return recovery.name().replaceFirst("/(repair|grow)$", "") + "/"
                + call.kind().method();
    }

    /** A death is the program's to deal with, but any other cause would go unseen where {@code grow} returns. */
    private void failed(RuntimeException cause) {
        if (!(cause instanceof RankFailedException) && lost.nextClearBit(0) == comm.rank())
            System.getLogger("io.rankwire")
                    .log(
                            System.Logger.Level.WARNING,
                            call.title() + ": newcomers were not taken in: " + cause.getMessage());
        lastFailure = cause;
    }

    /** With nobody lost, a repair only replaces a communicator that may have been revoked. */
    private @Nullable Communicator renewed() {
        Communicator fresh = comm.shrink();
        if (fresh.size() == comm.size()) return fresh;
        fresh.close();
        return null;
    }

    private RankFailedException lostRanks() {
        return new RankFailedException(
                call.title() + ": it has lost " + RankSets.describe(lost) + "; repair or shrink it first",
                lost.stream().toArray());
    }

    private WaitTimeoutException timedOut() {
        var timeout = new WaitTimeoutException(call.title() + ": no process has taken the place of "
                + RankSets.describe(lost) + " within " + call.timeoutMs()
                + " ms; have jrun start one with --on-failure replace, or go on with shrink()");
        if (lastFailure != null) timeout.addSuppressed(lastFailure);
        return timeout;
    }

    /** For a process that comes late: waits until the job has taken it in. */
    static Doorway.Entry awaitAdmission(RankJob job) {
        Doorway doorway = job.doorway();
        long startNs = doorway.scheduler.nanoTime();
        // As in any join, jrun has a time-out of its own.
        long timeoutNs = job.home.launched()
                ? Long.MAX_VALUE
                : job.settings.get(JobSettings.JOIN_TIMEOUT).toNanos();
        for (int invitations = 1; ; invitations++) {
            Invitation invitation = awaitInvitation(job, timeoutNs - (doorway.scheduler.nanoTime() - startNs));
            try {
                return accept(job, invitation);
            } catch (RankFailedException cause) {
                if (invitations == MAX_INVITATIONS)
                    throw new RankwireException("join: the job has invited this process " + invitations
                            + " times, and has not reached it; check the network between their hosts: "
                            + cause.getMessage());
            }
        }
    }

    /** Throws {@link RankFailedException} if this attempt came to nothing. */
    private static Doorway.Entry accept(RankJob job, Invitation invitation) {
        Doorway doorway = job.doorway();
        Doorway.Entry entry =
                doorway.enter(invitation, Invitation.secret(job.home.secret(), invitation.nonce()), "world", false);
        String cause = "none of the job's ranks has come";
        try {
            if (hasSurvivor(entry.world())) {
                entry.cohort().binding = true;
                doorway.lobby().admitted();
                return entry;
            }
        } catch (RankwireException leftOut) {
            cause = String.valueOf(leftOut.getMessage());
        }
        entry.cohort().close();
        throw new RankFailedException(cause);
    }

    private static Invitation awaitInvitation(RankJob job, long timeoutNs) {
        Doorway doorway = job.doorway();
        Guest self = doorway.asGuest(requireNonNull(job.arrival), 1, job.home.singleMachine(), false);
        Invitation invitation;
        try {
            invitation = doorway.lobby()
                    .await(
                            self,
                            timeoutNs,
                            job.settings.get(JobSettings.HOST_TIMEOUT).toNanos(),
                            doorway.stallWarningNs());
        } catch (RankwireException e) {
            throw new RankwireException("join: this process came to a job that was under way, and " + e.getMessage());
        }
        if (invitation != null) return invitation;
        throw new RankwireException(
                Thread.currentThread().isInterrupted()
                        ? "join: interrupted while waiting to be taken in"
                        : "join: the job is under way, and has called neither repair nor grow to take this process in (RANKWIRE_JOIN_TIMEOUT)");
    }

    private static boolean hasSurvivor(Communicator world) {
        return Recovery.of(world).vote(Call.JOIN, new byte[] {0}).values().stream()
                .anyMatch(vote -> vote.get(0) == 1);
    }
}
