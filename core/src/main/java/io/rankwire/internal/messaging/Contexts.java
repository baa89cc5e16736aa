package io.rankwire.internal.messaging;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.internal.memory.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The contexts of one rank. */
public final class Contexts {
    /** The id of the job's first communicator, on every rank. */
    public static final int WORLD = 0;

    private final Engine engine;
    private final Map<Integer, Context> open = new HashMap<>();

    /** Ids whose communicators are being made, with the notices of members that got there first. */
    private final Map<Integer, List<EarlyNotice>> reserved = new HashMap<>(Map.of(WORLD, new ArrayList<>()));

    private int nextId = WORLD + 1;
    private boolean anyClosed;
    private boolean anyFailed;

    private record EarlyNotice(int rank, long word, MemorySegment payload) {}

    Contexts(Engine engine) {
        this.engine = engine;
    }

    public int reserve() {
        if (nextId == Integer.MAX_VALUE) throw new IllegalStateException("a job can make 2^31 - 2 communicators");
        reserved.put(nextId, new ArrayList<>());
        return nextId++;
    }

    /** Opens a context whose id is reserved. The listener hears at once of what has happened already. */
    public void open(Context context, Context.Listener listener) {
        context.listener = listener;
        open.put(context.id(), context);
        for (Peer gone : engine.departures.gone) engine.departures.tell(context, gone);
        List<EarlyNotice> notices = reserved.remove(context.id());
        if (notices == null) throw new IllegalStateException("the context's id was not reserved");
        for (EarlyNotice notice : notices) {
            MemorySegment payload = notice.payload();
            try {
                deliver(context.id(), notice.rank(), notice.word(), payload.address(), (int) payload.byteSize());
            } finally {
                Reference.reachabilityFence(payload);
            }
        }
    }

    /** Ends a context. Its posted receives can still be matched; other messages to it are turned away. */
    public void close(Context context) {
        open.remove(context.id());
        anyClosed = true;
        context.closed = true;
        engine.inbound.discardArrivals(context);
        engine.offers.refuseAll(context);
    }

    /** Fails what is unmatched in a context, and all that comes later. Matched transfers run to their end. */
    public void fail(Context context, Failure cause) {
        if (context.failure != null) return;
        context.failure = cause;
        engine.inbound.failReceives(context, _ -> true, cause);
        engine.outbound.withdrawAll(context, cause);
        anyFailed = true;
        engine.inbound.discardFailedPayloads(context);
    }

    /** Says that no collective receive will be posted for this tag or a later one. */
    public void failCollectives(Context context, int fromTag) {
        context.collectivesFailed = true;
        context.collectivesFailedFrom = fromTag;
        anyFailed = true;
        engine.inbound.discardFailedPayloads(context);
    }

    /** Whether an eager message would only hold credit that other communicators need. */
    boolean hasFailed(long key) {
        Context context = anyFailed ? open.get(Context.idOf(Wire.channel(key))) : null;
        return context != null && context.hasFailed(key);
    }

    /** Whether nothing will ever be posted on a channel again. */
    boolean isClosed(int channel) {
        return anyClosed && !open.containsKey(Context.idOf(channel)) && !reserved.containsKey(Context.idOf(channel));
    }

    List<Context> all() {
        return List.copyOf(open.values());
    }

    void deliver(int id, int rank, long word, long address, int bytes) {
        Context context = open.get(id);
        List<EarlyNotice> early = reserved.get(id);
        if (context != null && context.listener != null) {
            context.listener.onNotice(context.memberOf(rank), word, address, bytes);
        } else if (early != null) {
            MemorySegment copy = Arena.ofAuto().allocateFrom(JAVA_BYTE, Raw.ALL, JAVA_BYTE, address, bytes);
            early.add(new EarlyNotice(rank, word, copy));
        }
    }
}
