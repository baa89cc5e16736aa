package io.rankwire.internal.api.request;

import io.rankwire.Communicator;
import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.LightReceive;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Transfer;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A pending send, receive or probe. For a short message it is the only object: a send leaves at once, and a receive is light. */
public final class TransferRequest extends PendingRequest implements LightReceive {
    public enum Kind {
        SEND,
        SEND_SYNC,
        RECEIVE,
        PROBE
    }

    final RegionSpan data;
    private final Kind kind;
    final int peer;
    final int tag;
    private boolean repeatable = true;

    private String call = "";
    private boolean part;

    /** The outcome, unless the operation is a receive. Written before the operation becomes {@code FINISHED}. */
    private Status status = MessageStatus.NONE;

    /** It is done until it is started. */
    public TransferRequest(Member member, Kind kind, RegionSpan data, int peer, int tag) {
        super(member, Operation.FINISHED, data.region.confined());
        this.kind = kind;
        this.data = data;
        this.peer = peer;
        this.tag = tag;
    }

    /** Says which of the program's calls it carries out. */
    public TransferRequest named(String name) {
        call = name;
        return this;
    }

    /** Says that it is one of the transfers of a call. */
    void partOf(String name) {
        call = name;
        part = true;
    }

    /** Under the lock. {@code claim} is that of a message which was set aside for it, or 0. */
    public TransferRequest start(int claim) {
        if (claim != 0) repeatable = false;
        if (peer == Communicator.NO_RANK || (kind == Kind.RECEIVE && claim == 0 && startLightly())) return this;
        if (kind == Kind.RECEIVE || kind == Kind.PROBE) {
            Receive receive = operation instanceof Receive last ? last : new Receive();
            operation = receive;
            Transfers.prepare(member, receive, kind == Kind.PROBE ? null : data, peer, tag);
            receive.redeem(claim);
            detach(receive);
            member.messenger.start(receive);
        } else if (kind == Kind.SEND && Transfers.sendNow(member, data, peer, tag)) {
            operation = Operation.FINISHED;
        } else {
            Send send = operation instanceof Send last ? last : new Send();
            operation = send;
            Transfers.prepare(member, send, data, peer, tag, kind == Kind.SEND_SYNC);
            detach(send);
            member.messenger.start(send);
        }
        return this;
    }

    private boolean startLightly() {
        if (part || data.bytes() > MAX_BYTES || data.region.device != null || operation instanceof Receive)
            return false;
        operation = Operation.UNMADE; // Until it ends, or gets a Receive from its expansion or from the caller.
        return member.messenger.start(this);
    }

    @Override
    public Context context() {
        return member.context;
    }

    @Override
    public int source() {
        return Arguments.orAny(peer);
    }

    @Override
    public int tag() {
        return Arguments.orAny(tag);
    }

    @Override
    public boolean take(int source, int messageTag, int label, long address, int bytes) {
        if (bytes > data.bytes() || label != data.element.code()) return false;
        if (owner != null && !owner.equals(Thread.currentThread())) return false;
        if (bytes > 0) data.region.copyFrom(data.offset, address, bytes);
        if (!data.region.alive()) return false;
        status = Transfers.sharedStatus(member, source, messageTag, data.element, bytes);
        show(Operation.FINISHED);
        return true;
    }

    @Override
    public Receive expand() {
        var receive = new Receive();
        Transfers.prepare(member, receive, data, peer, tag);
        receive.name(call);
        receive.owner = owner;
        member.agenda.adopt(receive);
        show(receive);
        return receive;
    }

    /** Other threads read the operation without the lock. */
    private void show(Operation next) {
        VarHandle.releaseFence();
        operation = next;
    }

    private Status shownStatus() {
        VarHandle.acquireFence();
        return status;
    }

    private void detach(Transfer transfer) {
        if (part) transfer.partOf(call);
        else transfer.name(call);
        transfer.leaveBehind();
        member.engine.detach(transfer, transfer.bytes);
    }

    /** Says that its span was made from a value, which may be another by the next start. */
    public TransferRequest once() {
        repeatable = false;
        return this;
    }

    @Override
    boolean restart() {
        if (repeatable) start(0);
        return repeatable;
    }

    @Override
    public boolean cancel() {
        checkThread();
        Engine engine = member.engine;
        if (engine.halt().isSet()) return false;
        engine.enter();
        try {
            if (!(awaitable() instanceof Transfer transfer)) return false;
            member.messenger.withdraw(transfer, Failure.CANCELLED);
            engine.await(member.messenger.answerToWithdrawal(transfer), Long.MAX_VALUE, false);
            return transfer.isDone() && Failure.CANCELLED.equals(transfer.failure());
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    @Override
    void settle() {
        if (operation instanceof Receive receive) receive.settle();
    }

    @Override
    Status outcome() {
        Failure failure = operation.failure();
        if (failure != null) throw Transfers.exceptionFor(member, (Transfer) operation, failure);
        return operation instanceof Receive receive
                ? Transfers.statusOf(member, receive, kind == Kind.PROBE ? null : data.element)
                : shownStatus();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Status plainOutcome() {
        return operation == Operation.FINISHED && member.job.unawaited == null ? shownStatus() : null;
    }
}
