package io.rankwire.internal.api;

import io.rankwire.Status;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Operation;
import io.rankwire.internal.messaging.Receive;
import io.rankwire.internal.messaging.Transfer;
import org.jspecify.annotations.Nullable;

/** A pending send, receive, probe or sendRecv. */
final class TransferRequest extends PendingRequest {
    /** What a receive's status counts; null for a probe. */
    private final @Nullable ElementType type;

    TransferRequest(Member member, Operation operation, boolean confined, @Nullable ElementType type) {
        super(member, operation, confined);
        this.type = type;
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
        } finally {
            engine.leave();
        }
    }

    @Override
    void settle() {
        if ((operation instanceof TransferPair pair ? pair.receive : operation) instanceof Receive receive)
            receive.settle();
    }

    @Override
    Status outcome() {
        Operation decisive = operation instanceof TransferPair pair ? pair.decisive : operation;
        Failure failure = decisive.failure();
        if (failure != null) throw Messages.exceptionFor(member, (Transfer) decisive, failure);
        return decisive instanceof Receive receive ? Messages.statusOf(receive, type) : MessageStatus.NONE;
    }
}
