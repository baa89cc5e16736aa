package io.rankwire.internal.protocol.match;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.protocol.wire.Wire;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;

/** The contexts of one rank. */
public final class Contexts {
    /** The id of the job's first communicator, on every rank. */
    public static final int WORLD = 0;

    /** How many closed contexts may still hear of notices. */
    private static final int LINGERING = 16;

    private final Map<Integer, Context> open = new HashMap<>();

    /** Ids whose communicators are being made, with the notices of members that got there first. */
    private final Map<Integer, List<EarlyNotice>> reserved = new HashMap<>(Map.of(WORLD, new ArrayList<>()));

    private final SequencedMap<Integer, Context> lingering = new LinkedHashMap<>();

    private int nextId = WORLD + 1;
    private boolean anyClosed;
    private boolean anyFailed;

    private record EarlyNotice(int rank, long word, MemorySegment payload) {}

    public int reserve() {
        if (nextId == Integer.MAX_VALUE) throw new IllegalStateException("a job can make 2^31 - 2 communicators");
        reserved.put(nextId, new ArrayList<>());
        return nextId++;
    }

    /** Opens a context whose id is reserved. Its notices wait for {@link #deliverEarlyNotices}. */
    public void add(Context context) {
        if (!reserved.containsKey(context.id())) throw new IllegalStateException("the context's id was not reserved");
        open.put(context.id(), context);
    }

    public void deliverEarlyNotices(Context context) {
        for (EarlyNotice notice : Objects.requireNonNull(reserved.remove(context.id()))) {
            MemorySegment payload = notice.payload();
            try {
                deliver(context.id(), notice.rank(), notice.word(), payload.address(), (int) payload.byteSize());
            } finally {
                Reference.reachabilityFence(payload);
            }
        }
    }

    public void remove(Context context) {
        open.remove(context.id());
        anyClosed = true;
        context.closed = true;
        if (context.listenerAfterClose == null) return;
        lingering.put(context.id(), context);
        if (lingering.size() > LINGERING) lingering.pollFirstEntry();
    }

    /** Says that some context has failed, in whole or in part. Until then {@link #hasFailed} looks up nothing. */
    public void noteFailure() {
        anyFailed = true;
    }

    /** Whether an eager message would only hold credit that other communicators need. */
    public boolean hasFailed(long key) {
        Context context = anyFailed ? open.get(Context.idOf(Wire.channel(key))) : null;
        return context != null && context.hasFailed(key);
    }

    /** Whether nothing will ever be posted on a channel again. */
    public boolean isClosed(int channel) {
        return anyClosed && !open.containsKey(Context.idOf(channel)) && !reserved.containsKey(Context.idOf(channel));
    }

    /** The closed contexts that still hear of notices. */
    public Collection<Context> lingering() {
        return lingering.values();
    }

    public List<Context> all() {
        return List.copyOf(open.values());
    }

    public void deliver(int id, int rank, long word, long address, int bytes) {
        Context context = open.get(id);
        List<EarlyNotice> early = reserved.get(id);
        if (context != null && context.listener != null) {
            context.listener.onNotice(context.memberOf(rank), word, address, bytes);
        } else if (early != null) {
            MemorySegment copy = Arena.ofAuto().allocateFrom(JAVA_BYTE, Raw.ALL, JAVA_BYTE, address, bytes);
            early.add(new EarlyNotice(rank, word, copy));
        } else {
            Context closed = lingering.get(id);
            if (closed != null && closed.listenerAfterClose != null)
                closed.listenerAfterClose.onNotice(closed.memberOf(rank), word, address, bytes);
        }
    }
}
