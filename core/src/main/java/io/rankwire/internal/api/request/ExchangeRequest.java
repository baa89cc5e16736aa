package io.rankwire.internal.api.request;

import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several transfers as one request, which is done when they all are. A subclass says what a failure does to the rest. */
abstract sealed class ExchangeRequest extends PendingRequest permits SendRecvRequest, NeighbourRequest {
    final List<TransferRequest> parts;

    /** The first part that failed. */
    @Nullable
    TransferRequest culprit;

    private final boolean blocking;

    /** {@code blocking} says that the program's call waits for it. */
    ExchangeRequest(Member member, String call, List<TransferRequest> parts, boolean blocking) {
        super(member, Operation.FINISHED, parts.stream().anyMatch(part -> part.data.region.confined()));
        this.parts = parts;
        for (TransferRequest part : parts) part.noteAwaited();
        this.blocking = blocking;
        for (TransferRequest part : parts) part.partOf(call);
    }

    /** What to record of it. */
    abstract Observer.Facts facts();

    /** What is wrong with a part that is done, if anything. */
    abstract @Nullable Failure faultOf(TransferRequest part);

    /** Follows the first fault, outside any transport's poll. */
    abstract void onFault(Failure fault);

    @Override
    public final boolean restart() {
        culprit = null;
        var all = new All();
        operation = all;
        Observer observer = member.agenda.observer;
        if (observer != null) observer.started(all, blocking);
        for (TransferRequest part : parts) {
            if (part.start(0).operation.isDone()) all.partDone(part);
            else part.operation.addListener(_ -> all.partDone(part));
        }
        all.countDown();
        return true;
    }

    @Override
    public final boolean cancel() {
        return false;
    }

    @Override
    final void settle() {
        for (TransferRequest part : parts) part.settle();
    }

    String title() {
        return parts.stream()
                .map(part -> part.operation)
                .filter(part -> !part.isDone())
                .findFirst()
                .orElse(Operation.FINISHED)
                .describe();
    }

    private final class All extends Operation {
        private int pending = parts.size() + 1;

        void partDone(TransferRequest part) {
            Failure fault = culprit == null ? faultOf(part) : null;
            if (fault == null) {
                countDown();
                return;
            }
            culprit = part;
            noteFailure(fault);
            member.agenda.runOnce(() -> {
                onFault(fault);
                countDown();
                return 1;
            });
        }

        void countDown() {
            if (--pending == 0) member.agenda.finish(this);
        }

        @Override
        public String describe() {
            return ExchangeRequest.this.title();
        }

        @Override
        public boolean isCollective() {
            return ExchangeRequest.this instanceof NeighbourRequest;
        }

        @Override
        public Observer.Facts facts() {
            return ExchangeRequest.this.facts();
        }

        @Override
        public void addAwaited(Awaited awaited) {
            for (TransferRequest part : parts) {
                if (!part.operation.isDone()) part.operation.addAwaited(awaited);
            }
        }
    }
}
