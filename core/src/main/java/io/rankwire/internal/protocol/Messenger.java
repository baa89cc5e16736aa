package io.rankwire.internal.protocol;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Halt;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.credit.Limits;
import io.rankwire.internal.protocol.inspect.Inspector;
import io.rankwire.internal.protocol.lifecycle.ContextLifecycle;
import io.rankwire.internal.protocol.lifecycle.Departures;
import io.rankwire.internal.protocol.lifecycle.Shutdown;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.LightReceive;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.Unexpected;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.endpoint.Poller;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import org.jspecify.annotations.Nullable;

/** One rank's messages, for the layers above: starts and withdraws transfers, and says what became of other ranks. */
public final class Messenger {
    /** The longest payload of a notice. */
    public static final int NOTICE_BYTES = Lane.WHOLE_BYTES;

    private final int rank;
    private final boolean oversubscribed;
    private final boolean strict;
    private final Agenda agenda;
    private final Halt halt;
    private final Poller poller;
    private final BufferPool pool = new BufferPool();
    private final Peers peers;
    private final Matcher matcher;
    private final ContextLifecycle contexts;
    private final Departures departures;
    private final Shutdown shutdown;
    private final Inspector inspector;

    /** With {@code strict}, each of the program's sends waits for its receive. */
    public Messenger(Engine engine, Endpoints endpoints, Limits limits, boolean strict) {
        this.strict = strict;
        rank = endpoints.self();
        oversubscribed = limits.oversubscribed();
        agenda = engine.agenda();
        halt = engine.halt();
        poller = endpoints.poller();
        peers = new Peers(endpoints, agenda, engine.waiters(), limits, pool);
        matcher = peers.matcher;
        contexts = peers.lifecycle;
        departures = new Departures(endpoints, peers, contexts, peers.credit, agenda);
        shutdown = new Shutdown(engine, endpoints, departures, contexts);
        inspector = new Inspector(engine.waits(), agenda, peers, peers.contexts, matcher);
        poller.deliverTo(new Dispatcher(peers, departures, agenda));
    }

    public int rank() {
        return rank;
    }

    public boolean oversubscribed() {
        return oversubscribed;
    }

    public boolean isStrict() {
        return strict;
    }

    public BufferPool pool() {
        return pool;
    }

    public ContextLifecycle contexts() {
        return contexts;
    }

    public Departures departures() {
        return departures;
    }

    public Shutdown shutdown() {
        return shutdown;
    }

    public Inspector inspector() {
        return inspector;
    }

    /** Sends a user's message at once if it is small and nothing is in its way, and otherwise returns false. */
    public boolean sendNow(Context context, int member, int tag, int label, Region region, long offset, long bytes) {
        if (bytes > Lane.WHOLE_BYTES
                || context.failure != null
                || agenda.observer != null
                || strict
                || region.closeable()) {
            return false;
        }
        long key = Wire.key(context.channelAt(member), tag);
        return peers.get(context.rankOf(member)).outbound.sendNow(key, label, region, offset, (int) bytes);
    }

    /** A collective takes what is thrown in its steps for its operator's, so this halts the engine itself. */
    public void start(Send send) {
        try {
            if (!send.collective) agenda.starting(send);
            if (strict && !send.collective) send.synchronous = true;
            peers.get(send.peer).outbound.start(send);
        } catch (RuntimeException | Error e) {
            halt.set(e);
            throw e;
        }
    }

    /** As for a send. */
    public void start(Receive receive) {
        try {
            if (!receive.collective) agenda.starting(receive);
            Failure obstacle = receive.context.failure;
            Unexpected message = obstacle == null ? matcher.unexpected.peek(receive) : null;
            if (message != null) {
                peers.get(message.source).inbound.deliver(message, receive);
            } else if (obstacle != null || (obstacle = contexts.obstacleTo(receive)) != null) {
                agenda.finish(receive, obstacle);
            } else {
                matcher.post(receive);
                peers.offers.solicit(receive);
            }
        } catch (RuntimeException | Error e) {
            halt.set(e);
            throw e;
        }
    }

    /** Posts or ends a light receive if nothing is in its way, and otherwise does nothing and returns false. */
    public boolean start(LightReceive receive) {
        if (receive.context().failure != null
                || agenda.observer != null
                || strict
                || contexts.hasDepartures()
                || peers.offers.hasHolders()) return false;
        try {
            Unexpected message = matcher.unexpected.peek(receive);
            if (message != null) return peers.get(message.source).inbound.eager.deliver(message, receive);
            matcher.post(receive);
            return true;
        } catch (RuntimeException | Error e) {
            halt.set(e);
            throw e;
        }
    }

    /** Gives each light receive that is still posted its full form. */
    public void expandReceives() {
        matcher.receives.expandAll();
    }

    /** Fails a transfer with {@code cause} if it is unmatched. For a send that may take a round trip. */
    public void withdraw(Transfer transfer, Failure cause) {
        if (transfer.isDone() || halt.isSet()) return;
        if (transfer instanceof Send send) peers.get(send.peer).outbound.withdraw(send, cause);
        else matcher.withdraw((Receive) transfer, cause);
    }

    /** What is done once a {@link #withdraw} has had its effect, or the transfer has been matched after all. */
    public Operation answerToWithdrawal(Transfer transfer) {
        return transfer instanceof Send send
                ? peers.get(send.peer).outbound.answerToWithdrawal(send)
                : Operation.FINISHED;
    }

    /** Ends a probe that does not wait, and has found nothing. It is cancelled, or fails if nothing can ever come. */
    public void withdrawPoll(Receive probe) {
        Failure obstacle = contexts.obstacleToPolling(probe);
        withdraw(probe, obstacle != null ? obstacle : Failure.CANCELLED);
    }

    /** Sends up to {@link #NOTICE_BYTES} to a member's {@link Context.Listener}. It needs no credit and no receive. */
    public void notify(Context context, int member, long word, Region payload, int bytes) {
        notice(Wire.NOTICE, context, member, word, payload, bytes);
    }

    /** A notice that a stalled rank keeps sending, and that is therefore no sign of progress. */
    public void query(Context context, int member, long word, Region payload, int bytes) {
        notice(Wire.QUERY, context, member, word, payload, bytes);
    }

    /** What became of a rank, or null if it is still there. */
    public @Nullable Failure departureOf(int other) {
        return contexts.departureOf(other);
    }

    /** The main lane's way to another rank's native memory, if it has one and the rank is still there. */
    public @Nullable RemoteMemory remoteMemoryOf(int other) {
        return agenda.isClosing() || departureOf(other) != null
                ? null
                : peers.get(other).connection.main.remoteMemory();
    }

    public boolean transportsClosed() {
        return poller.isClosed();
    }

    private void notice(int kind, Context context, int member, long word, Region payload, int bytes) {
        if (agenda.isClosing() || departureOf(context.rankOf(member)) != null) return;
        Connection to = peers.get(context.rankOf(member)).connection;
        payload.copyTo(0, to.scratch.address(), bytes);
        to.control(to.main, kind, context.idAt(member), word, bytes);
    }
}
