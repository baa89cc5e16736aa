package io.rankwire.internal.api;

import io.rankwire.Status;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Operation;

/** A pending step in a window. */
final class WindowRequest extends PendingRequest {
    WindowRequest(Member member, Operation operation) {
        super(member, operation, false);
    }

    @Override
    public boolean cancel() {
        return false;
    }

    @Override
    boolean restart() {
        return false;
    }

    @Override
    void settle() {}

    @Override
    Status outcome() {
        Failure failure = operation.failure();
        if (failure != null) throw member.exceptionFor(operation.describe(), failure);
        return MessageStatus.NONE;
    }
}
