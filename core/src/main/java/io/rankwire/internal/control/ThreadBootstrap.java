package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.status.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a rank whose peers are all threads of this JVM. Events arrive on the thread that causes them. */
public final class ThreadBootstrap implements Bootstrap {
    public static final int MAX_RANKS = 1024;

    private final Group group;
    private final int rank;
    private final Inbox inbox = new Inbox();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile int blamed = -1;
    private Consumer<BitSet> onStall = _ -> {};
    private Consumer<Throwable> onFailure =
            cause -> System.getLogger("io.rankwire").log(System.Logger.Level.ERROR, "a rank has failed", cause);
    private @Nullable String simulatedHost;
    private boolean late;

    private ThreadBootstrap(Group group, int rank) {
        this.group = group;
        this.rank = rank;
    }

    /** The bootstraps of one job, by rank. {@code onAbort} gets the status and the reason, on the aborting thread. */
    public static List<ThreadBootstrap> group(int size, BiConsumer<Integer, String> onAbort) {
        return group(size, Machine.name(), onAbort);
    }

    /** The same rank on a host of a simulated cluster. Call it before the first exchange. */
    public ThreadBootstrap onSimulatedHost(String name) {
        simulatedHost = name;
        return this;
    }

    static List<ThreadBootstrap> group(int size, String hostName, BiConsumer<Integer, String> onAbort) {
        if (size < 1 || size > MAX_RANKS) {
            throw new IllegalArgumentException("a job of threads has 1 to " + MAX_RANKS + " ranks, not " + size);
        }
        Group group = new Group(size, hostName, onAbort);
        for (int rank = 0; rank < size; rank++) group.members.add(new ThreadBootstrap(group, rank));
        return List.copyOf(group.members);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return group.members.size();
    }

    @Override
    public byte[] secret() {
        return group.secret();
    }

    @Override
    public String hostName() {
        return simulatedHost != null ? simulatedHost : group.hostName;
    }

    @Override
    public boolean singleMachine() {
        return simulatedHost == null;
    }

    @Override
    public List<byte[]> exchange(byte[] contribution) {
        group.ranksByThread.put(Thread.currentThread(), rank);
        if (late) throw new JobUnderWay(Arrival.alone(rank));
        group.contribute(rank, contribution);
        return inbox.awaitResult();
    }

    @Override
    public void listen(JobEvents events) {
        inbox.listen(events);
    }

    @Override
    public void blame(int culprit) {
        if (blamed < 0) blamed = culprit;
    }

    /** The bootstrap of a thread that is to take this rank's place. */
    public ThreadBootstrap replacement() {
        var next = new ThreadBootstrap(group, rank);
        next.late = true;
        return next;
    }

    @Override
    public LobbyLine lobby() {
        return group.lobby().line();
    }

    /** The job's, where replacements wait. */
    public Lobby jobLobby() {
        return group.lobby();
    }

    @Override
    public void obey(Frame abort) {
        group.onAbort.accept(abort.value(), abort.text());
    }

    @Override
    public void hangUp() {
        die("it was killed");
    }

    /** The first rank that this one blamed, or -1. */
    public int blamed() {
        return blamed;
    }

    /** What this rank is doing. Any thread but the caller and the other ranks' own could act for it. */
    public Snapshot status() {
        Thread asker = Thread.currentThread();
        return inbox.status(thread -> !thread.equals(asker) && group.ranksByThread.getOrDefault(thread, rank) == rank);
    }

    /** Passes on {@link JobEvents#breakCycle}. */
    public void breakCycle() {
        inbox.breakCycle();
    }

    public boolean hasEnded() {
        return ended.get();
    }

    /** Has {@code listener} hear of this rank's failure before the other ranks do. Call it before the rank starts. */
    public void onFailure(Consumer<Throwable> listener) {
        onFailure = listener;
    }

    @Override
    public void fail(Throwable cause) {
        onFailure.accept(cause);
        die("it failed: " + cause);
    }

    /** Has {@code listener} hear of this rank's stalls. Call it before the rank starts. */
    public void onStall(Consumer<BitSet> listener) {
        onStall = listener;
    }

    @Override
    public void tell(Frame.Kind kind, byte[] body) {
        if (kind == Frame.Kind.STALLED) onStall.accept(BitSet.valueOf(body));
    }

    /** Calls the group's handler, reports this rank dead, and throws. */
    @Override
    public void abort(int status, String reason) {
        group.onAbort.accept(status, reason);
        String cause = "aborted the job with status " + status + ": " + reason;
        die("it " + cause);
        throw new RankwireException("rank " + rank + " " + cause);
    }

    @Override
    public void close(byte[] note, byte[] decisions) {
        if (ended.getAndSet(true)) return;
        inbox.stopListening();
        for (ThreadBootstrap member : group.settled()) member.inbox.closed(rank, note, decisions);
    }

    /** Reports this rank dead to the others, and fails their pending exchange. Does nothing after a close. */
    public void die(String cause) {
        if (ended.getAndSet(true)) return;
        inbox.stopListening();
        for (ThreadBootstrap member : group.settled()) member.inbox.died(rank, cause);
    }

    private static final class Group {
        final List<ThreadBootstrap> members = new ArrayList<>();
        final Map<Thread, Integer> ranksByThread = new ConcurrentHashMap<>();
        final String hostName;
        final BiConsumer<Integer, String> onAbort;
        private final byte[][] round;
        private int arrived;
        private byte @Nullable [] secret;
        private @Nullable Lobby lobby;

        Group(int size, String hostName, BiConsumer<Integer, String> onAbort) {
            this.round = new byte[size][];
            this.hostName = hostName;
            this.onAbort = onAbort;
        }

        synchronized Lobby lobby() {
            if (lobby == null) lobby = new Lobby(Lobby.Keeper.PASSIVE);
            return lobby;
        }

        synchronized byte[] secret() {
            if (secret == null) secret = Secrets.random();
            return secret.clone();
        }

        /** The members, once a result has reached them all: a quick rank's end must not overtake it. */
        synchronized List<ThreadBootstrap> settled() {
            return members;
        }

        synchronized void contribute(int rank, byte[] contribution) {
            round[rank] = contribution;
            if (++arrived < round.length) return;
            arrived = 0;
            List<byte[]> all = List.of(round);
            for (ThreadBootstrap member : members) member.inbox.gathered(all);
        }
    }
}
