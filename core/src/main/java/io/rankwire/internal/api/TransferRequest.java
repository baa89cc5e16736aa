package io.rankwire.internal.api;

import io.rankwire.Communicator;
import io.rankwire.Status;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Operation;
import io.rankwire.internal.messaging.Receive;
import io.rankwire.internal.messaging.Send;
import io.rankwire.internal.messaging.Transfer;

/** A pending send, receive or probe. */
final class TransferRequest extends PendingRequest {
    enum Kind {
        SEND,
        SEND_SYNC,
        RECEIVE,
        PROBE
    }

    final RegionSpan data;
    private final Kind kind;
    private final int peer;
    private final int tag;
    private boolean repeatable = true;

    /** It is done until it is started. */
    TransferRequest(Member member, Kind kind, RegionSpan data, int peer, int tag) {
        super(member, Operation.FINISHED, data.region.confined());
        this.kind = kind;
        this.data = data;
        this.peer = peer;
        this.tag = tag;
    }

    /** Under the lock. {@code claim} is that of a message which was set aside for it, or 0. */
    TransferRequest start(int claim) {
        if (claim != 0) repeatable = false;
        if (peer == Communicator.NO_RANK) return this;
        Engine engine = member.engine;
        if (kind == Kind.RECEIVE || kind == Kind.PROBE) {
            Receive receive = operation instanceof Receive last ? last : new Receive();
            operation = receive;
            Messages.prepare(member, receive, kind == Kind.PROBE ? null : data, peer, tag);
            receive.redeem(claim);
            engine.detach(receive);
            engine.start(receive);
        } else if (kind == Kind.SEND && Messages.sendNow(member, data, peer, tag)) {
            operation = Operation.FINISHED;
        } else {
            Send send = operation instanceof Send last ? last : new Send();
            operation = send;
            Messages.prepare(member, send, data, peer, tag, kind == Kind.SEND_SYNC);
            engine.detach(send);
            engine.start(send);
        }
        return this;
    }

    /** Says that its span was made from a value, which may be another by the next start. */
    TransferRequest once() {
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
        if (!(operation instanceof Transfer transfer)) return false;
        Engine engine = member.engine;
        engine.enter();
        try {
            engine.withdraw(transfer, Failure.CANCELLED);
            engine.awaitWithdrawal(transfer);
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
        if (failure != null) throw Messages.exceptionFor(member, (Transfer) operation, failure);
        return operation instanceof Receive receive
                ? Messages.statusOf(receive, kind == Kind.PROBE ? null : data.element)
                : MessageStatus.NONE;
    }
}
