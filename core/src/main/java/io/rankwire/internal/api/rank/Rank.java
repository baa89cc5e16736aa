package io.rankwire.internal.api.rank;

import io.rankwire.Job;
import io.rankwire.internal.api.span.UserOp;
import io.rankwire.internal.collective.exec.Switches;
import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.shm.Segment;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.recovery.Agreements;
import io.rankwire.internal.reduce.Reducer;
import io.rankwire.internal.reduce.Reducers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all communicators of one rank share. */
public final class Rank {
    /** A program that makes a new operation for each call starts over at this many. */
    private static final int USER_REDUCERS = 32;

    private static final int MAX_UNAWAITED = 8;

    /** What the rank's calls need of the job around it. Ranks are those of its cohort: the processes that joined together. */
    public interface Owner {
        Job job();

        Meetings meetings();

        /** A rank's number among all processes that this one has met, in whichever cohort. */
        int processOf(int rank);

        /** The reverse, or -1. */
        int rankOf(int process);

        /** Keeps the cohort open until the result is run, or {@code user} is unreachable. Null if it stays open anyway. */
        @Nullable
        Runnable hold(Object user);

        /** Equal for ranks on one host. */
        int hostOf(int rank);

        /** Where shared memory lies, if the user has said. */
        Optional<Path> sharedFolder();

        /** Tells the launcher that this rank is about to fail because of another, or with its own number, of any other. */
        void blame(int culprit);

        /** Says that the other ranks go on without this one, or cannot go on at all. */
        void excluded(RuntimeException cause);

        /** Ends the job, and does not return normally. */
        void abort(int status, String reason);
    }

    public final Owner owner;
    public final Engine engine;
    public final Messenger messenger;
    public final Cluster cluster;
    public final Agreements agreements;
    public final Reducers reducers = new Reducers();

    /** Null unless it shares memory with other ranks. */
    public final @Nullable Segment segment;

    /** Null unless the switches reduce. */
    public final @Nullable Switches switches;

    /** Under {@code RANKWIRE_STRICT}: the requests whose end the program has not seen, with their operations. Otherwise null. */
    public final @Nullable Map<Object, Supplier<Operation>> unawaited;

    private final Map<UserOp, Reducer> userReducers = new HashMap<>();

    public Rank(
            Owner owner,
            Engine engine,
            Messenger messenger,
            Cluster cluster,
            Agreements agreements,
            @Nullable Segment segment,
            @Nullable Switches switches) {
        this.owner = owner;
        this.engine = engine;
        this.messenger = messenger;
        this.cluster = cluster;
        this.agreements = agreements;
        this.segment = segment;
        this.switches = switches;
        unawaited = messenger.isStrict() ? new ConcurrentHashMap<>() : null;
    }

    /** Its rank in the job. */
    public int id() {
        return messenger.rank();
    }

    /** Under the lock. One that has failed or was cancelled needs no waiting. */
    public List<String> describeUnawaited() {
        if (unawaited == null) return List.of();
        return unawaited.values().stream()
                .map(Supplier::get)
                .filter(operation -> operation.failure() == null && !operation.equals(Operation.FINISHED))
                .map(operation -> "never awaited: " + operation.describe())
                .sorted()
                .limit(MAX_UNAWAITED)
                .toList();
    }

    public Reducer reducerOf(UserOp op) {
        Reducer reducer = userReducers.get(op);
        if (reducer == null) {
            if (userReducers.size() == USER_REDUCERS) userReducers.clear();
            reducer = reducers.custom(op.type(), op.width(), op.combiner()::combine);
            userReducers.put(op, reducer);
        }
        return reducer;
    }

    /** Says that it is about to fail, probably because of another rank's exception that has yet to show. */
    public void expectCause() {
        owner.blame(id());
    }
}
