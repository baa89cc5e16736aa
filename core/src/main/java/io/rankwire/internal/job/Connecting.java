package io.rankwire.internal.job;

import io.rankwire.Bridge;
import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Port;
import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.WaitTimeoutException;
import io.rankwire.internal.api.comm.Recovery;
import io.rankwire.internal.api.comm.Recovery.Call;
import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Guest;
import io.rankwire.internal.control.Invitation;
import io.rankwire.internal.control.Machine;
import io.rankwire.internal.control.PortLobby;
import io.rankwire.internal.control.Rendezvous;
import io.rankwire.internal.control.Secrets;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code accept}, {@code connect} or {@code spawn}. The roots meet at a port's lobby, and each tells its ranks, by an
 * agreement, where all meet as a new {@link Cohort}. That has its own secret, lanes and engine, so neither side can reach anything
 * else of the other's. A second agreement has a side's ranks all succeed, or all start again.
 *
 * <p>A root's vote is | {@link Answer} 1 | and then a message, or | the meeting's secret, masked 32 | and its invitation.
 */
final class Connecting {
    private static final long LOOK_NS = 10_000_000;

    /** How long a port that has answered before may be out of reach. */
    private static final long OUTAGE_NS = 1_000_000_000;

    private static final int MAX_MESSAGE_CHARS = 4_000;

    private enum Answer {
        MEET,
        TIMED_OUT,
        WRONG_ARGUMENT,
        FAILED
    }

    /** What a root has arranged. The rank is the first of its side. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Plan(Invitation invitation, byte[] secret) {}

    private final RankJob job;
    private final Cohort cohort;
    private final Doorway doorway;
    private final Communicator comm;
    private final Recovery recovery;
    private final MeetingCall call;
    private final int root;
    private int attempt;
    private @Nullable RuntimeException lastFailure;

    // On the root of a spawn.
    private @Nullable RankPort ownPort;
    private Bootstrap.@Nullable Spawn spawned;

    Connecting(MeetingCall call, int root) {
        this.call = call;
        this.root = root;
        job = call.job();
        cohort = call.cohort();
        comm = call.comm();
        recovery = call.recovery();
        doorway = job.doorway();
    }

    Bridge accept(@Nullable Port port) {
        return run(() -> {
            if (!(port instanceof RankPort own) || !own.job.equals(job))
                throw new IllegalArgumentException("the root needs a port that it has opened itself");
            return awaitCaller(own);
        });
    }

    Bridge connect(@Nullable String name) {
        return run(() -> call(name));
    }

    Bridge spawn(@Nullable List<List<String>> programs) {
        Bridge bridge = null;
        try {
            bridge = run(() -> {
                if (programs == null
                        || programs.isEmpty()
                        || programs.stream()
                                .anyMatch(
                                        words -> words == null || words.stream().anyMatch(Objects::isNull)))
                    throw new IllegalArgumentException(
                            "the root must name programs, as in List.of(List.of(\"-n\", \"2\", \"Worker.java\"))");
                // The programs may run on other hosts than the job has used so far.
                if (ownPort == null)
                    ownPort = doorway.openPort(cohort.bootstrap.singleMachine()
                            && programs.stream().noneMatch(Connecting::namesHosts));
                if (spawned == null) spawned = job.home.spawn(ownPort.name(), programs);
                return awaitCaller(ownPort);
            });
            return bridge;
        } finally {
            if (bridge == null && spawned != null) spawned.cancellation().run();
            if (ownPort != null) ownPort.close();
        }
    }

    private static boolean namesHosts(List<String> words) {
        for (int at = 0; at + 1 < words.size() && words.get(at).matches("-x|-n|--?np|-H|--?host"); at += 2) {
            if (words.get(at).matches("-H|--?host")
                    && !Machine.isLoopback(words.get(at + 1).replaceFirst(":\\d+$", ""))) return true;
        }
        return false;
    }

    private Bridge run(Supplier<Plan> arrangement) {
        for (; ; attempt++) {
            SortedMap<Integer, ByteBuffer> votes =
                    recovery.vote(call.kind(), comm.rank() == root ? arrange(arrangement) : new byte[0]);
            int[] lost = IntStream.range(0, comm.size())
                    .filter(rank -> !votes.containsKey(rank))
                    .toArray();
            if (lost.length > 0) throw new RankFailedException(call.title() + ": rank " + lost[0] + " was lost", lost);
            List<ByteBuffer> answers =
                    votes.values().stream().filter(ByteBuffer::hasRemaining).toList();
            if (answers.size() != 1)
                throw new CollectiveMismatchException(
                        call.title() + ": the ranks passed different roots; every rank must pass the same");
            Bridge bridge = meet(read(answers.getFirst()));
            if (bridge != null) return bridge;
        }
    }

    /** On the root. What goes wrong there is thrown on all ranks. */
    private byte[] arrange(Supplier<Plan> arrangement) {
        try {
            // A server waits for its next caller, whatever was wrong with the last.
            if (call.kind() != Call.ACCEPT && lastFailure != null && !(lastFailure instanceof RankFailedException))
                throw lastFailure;
            Plan plan = arrangement.get();
            byte[] invitation = plan.invitation.encode();
            return ByteBuffer.allocate(1 + Secrets.BYTES + invitation.length)
                    .put((byte) Answer.MEET.ordinal())
                    .put(masked(plan.secret, plan.invitation))
                    .put(invitation)
                    .array();
        } catch (RankwireException | IllegalArgumentException e) {
            Answer answer = e instanceof WaitTimeoutException
                    ? Answer.TIMED_OUT
                    : e instanceof IllegalArgumentException ? Answer.WRONG_ARGUMENT : Answer.FAILED;
            String message = String.valueOf(e.getMessage());
            byte[] text = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS))
                    .getBytes(StandardCharsets.UTF_8);
            return ByteBuffer.allocate(1 + text.length)
                    .put((byte) answer.ordinal())
                    .put(text)
                    .array();
        }
    }

    private Plan read(ByteBuffer vote) {
        Answer answer = Answer.values()[vote.get()];
        if (answer != Answer.MEET) {
            String message = call.title() + ": " + StandardCharsets.UTF_8.decode(vote);
            throw answer == Answer.TIMED_OUT
                    ? new WaitTimeoutException(message)
                    : answer == Answer.WRONG_ARGUMENT
                            ? new IllegalArgumentException(message)
                            : new RankwireException(message);
        }
        byte[] secret = new byte[Secrets.BYTES];
        Invitation invitation = Invitation.decode(vote.get(secret));
        return new Plan(invitation, masked(secret, invitation));
    }

    /** Hides a meeting's secret for lanes that do not encrypt, or brings it out again. */
    private byte[] masked(byte[] secret, Invitation invitation) {
        byte[] masked = Invitation.secret(cohort.bootstrap.secret(), ~invitation.nonce());
        for (int i = 0; i < masked.length; i++) masked[i] ^= secret[i];
        return masked;
    }

    private Plan awaitCaller(RankPort port) {
        PortLobby.Way way = port.lobby.inside();
        var lobby = new LobbyVisitor(way.line(), doorway.scheduler);
        for (boolean first = attempt == 0; first || call.leftNs() > 0; first = false) {
            checkOwnSide();
            if (port.lobby.isClosed()) throw new RankwireException("the port is closed");
            for (Guest guest : lobby.look(new int[0]).guests()) {
                String objection = guest.ranks() < 1 || guest.ranks() > Rendezvous.MAX_RANKS - comm.size()
                        ? "it has too many ranks"
                        : doorway.objection(guest, true);
                if (objection != null) {
                    lobby.refuse(guest, objection);
                    continue;
                }
                Invitation invitation = doorway.open(
                                cohort, List.of(guest), comm.size() + guest.ranks(), way.secret(), attempt)
                        .invitation();
                lobby.invite(guest, invitation.forRank(comm.size()));
                return new Plan(invitation, Invitation.secret(way.secret(), invitation.nonce()));
            }
            String failure = spawned == null ? null : spawned.failure().get();
            if (failure != null) throw new RankwireException(failure);
            doorway.scheduler.park(Math.min(LOOK_NS, call.leftNs()));
            checkInterrupt();
        }
        throw timedOut(call.kind() == Call.SPAWN ? "the programs have not joined" : "nobody has connected");
    }

    private Plan call(@Nullable String name) {
        PortLobby.Way way;
        try {
            way = PortLobby.outside(String.valueOf(name), job.settings);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the root has not passed the name of a port, from Port.name()", e);
        }
        if (job.surroundings.simulation() != null) throw new RankwireException("a simulated job has no ports");
        var lobby = new LobbyVisitor(way.line(), doorway.scheduler, this::checkOwnSide);
        Invitation invitation;
        try {
            Guest self = doorway.asGuest(
                    Arrival.alone(Arrival.ANYWHERE), comm.size(), cohort.bootstrap.singleMachine(), true);
            invitation = attempt > 0 && call.leftNs() <= 0
                    ? null
                    : lobby.await(self, call.leftNs(), OUTAGE_NS, doorway.stallWarningNs());
        } catch (RankwireException e) {
            throw new RankwireException("the port cannot be used: " + e.getMessage());
        } finally {
            lobby.close();
        }
        checkInterrupt();
        if (invitation == null) throw timedOut("nobody has accepted");
        return new Plan(invitation, Invitation.secret(way.secret(), invitation.nonce()));
    }

    private @Nullable Bridge meet(Plan plan) {
        Doorway.Entry entry = null;
        Bridge bridge = null;
        int first = plan.invitation.rank();
        try {
            entry = doorway.enter(plan.invitation.forRank(first + comm.rank()), plan.secret, "port", true);
            Group all = entry.world().group();
            Group own = all.select(IntStream.range(first, first + comm.size()).toArray());
            bridge = entry.world().bridge(own, all.difference(own));
        } catch (RankwireException | IllegalArgumentException e) {
            lastFailure = e;
            if (entry != null) entry.cohort().close(); // Others may still wait for this rank there.
        }
        boolean agreed = false;
        try {
            agreed = recovery.agree(call.kind(), bridge != null);
        } finally {
            if (entry != null && agreed) entry.world().close();
            else if (entry != null) entry.cohort().close();
        }
        return agreed ? bridge : null;
    }

    /** Ends the root's wait once the call cannot succeed. The vote that follows gives all ranks the cause. */
    private void checkOwnSide() {
        if (!recovery.lost(call.kind()).isEmpty()) throw new RankwireException("a rank of this side was lost");
    }

    private void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) throw new RankwireException("rank " + root + " was interrupted");
    }

    private WaitTimeoutException timedOut(String what) {
        return new WaitTimeoutException(what + " within " + call.timeoutMs() + " ms"
                + (lastFailure == null ? "" : "; the last attempt ended so: " + lastFailure.getMessage()));
    }
}
