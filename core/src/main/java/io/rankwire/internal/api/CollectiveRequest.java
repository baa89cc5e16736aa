package io.rankwire.internal.api;

import io.rankwire.Status;
import io.rankwire.internal.collective.Invocation;
import io.rankwire.internal.messaging.Failure;
import org.jspecify.annotations.Nullable;

/** A pending collective. */
final class CollectiveRequest extends PendingRequest {
    private final Invocation invocation;
    private @Nullable StandIn standIn;
    private boolean memoryClosed;

    CollectiveRequest(Member member, Invocation invocation, @Nullable StandIn standIn) {
        super(member, invocation, standIn != null);
        this.invocation = invocation;
        this.standIn = standIn;
    }

    @Override
    public boolean cancel() {
        return false;
    }

    @Override
    void settle() {
        if (standIn == null) return;
        memoryClosed = invocation.failure() == null && !standIn.copyBack();
        standIn = null;
    }

    @Override
    Status outcome() {
        Failure failure = memoryClosed ? Failure.MEMORY_CLOSED : invocation.failure();
        if (failure != null) throw member.exceptionFor(invocation.title(), failure);
        return MessageStatus.NONE;
    }
}
