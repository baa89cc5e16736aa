package io.rankwire.internal.api.request;

import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;

/** A pending step in a window. */
public final class WindowRequest extends PendingRequest {
    public WindowRequest(Member member, Operation operation) {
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
