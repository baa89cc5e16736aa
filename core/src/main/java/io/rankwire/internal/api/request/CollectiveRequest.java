package io.rankwire.internal.api.request;

import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.collective.exec.Collectives;
import io.rankwire.internal.collective.exec.Invocation;
import io.rankwire.internal.progress.Failure;
import org.jspecify.annotations.Nullable;

/** A pending collective. */
public final class CollectiveRequest extends PendingRequest {
    private final Collectives collectives;
    private final Invocation invocation;
    private final RegionSpan input;
    private final RegionSpan output;
    private @Nullable StandIn standIn;
    private boolean memoryClosed;

    /** {@link #restart} starts it. */
    public CollectiveRequest(
            Member member, Collectives collectives, Invocation invocation, RegionSpan input, RegionSpan output) {
        super(member, invocation, input.region.confined() || output.region.confined());
        this.collectives = collectives;
        this.invocation = invocation;
        this.input = input;
        this.output = output;
    }

    @Override
    public boolean restart() {
        standIn = StandIn.substitute(invocation, input, output);
        collectives.prepare(invocation);
        if (input.region.device != null || output.region.device != null)
            DeviceSpans.substitute(collectives, invocation, input, output);
        member.engine.detach(invocation, Math.max(input.bytes(), output.bytes()));
        collectives.start(invocation);
        return true;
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
