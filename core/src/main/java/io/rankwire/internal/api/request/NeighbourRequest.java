package io.rankwire.internal.api.request;

import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.protocol.match.Receive;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A neighbour collective. Its failure on one rank fails its graph on all. */
public final class NeighbourRequest extends ExchangeRequest {
    private final Consumer<Failure> failGraph;
    private final String title;
    private final Observer.Facts facts;

    public NeighbourRequest(
            Member member,
            String call,
            Observer.Facts facts,
            List<TransferRequest> parts,
            boolean blocking,
            Consumer<Failure> failGraph) {
        super(member, call, parts, blocking);
        this.failGraph = failGraph;
        this.title = call + " on " + member.context.name();
        this.facts = facts;
    }

    @Override
    Observer.Facts facts() {
        return facts;
    }

    @Override
    @Nullable
    Failure faultOf(TransferRequest part) {
        Failure failure = part.operation.failure();
        if (!(part.operation instanceof Receive receive) || (failure != null && !receive.isMisfit())) return failure;
        if (Failure.WRONG_TYPE.equals(failure)) {
            return mismatch(receive, ElementType.ofCode(receive.messageLabel()), part.data.element, "type");
        }
        if (receive.messageBytes() == receive.capacity()) return null;
        return mismatch(receive, receive.messageBytes() + " bytes", receive.capacity(), "count");
    }

    private Failure mismatch(Receive receive, Object sent, Object expected, String what) {
        return new Failure(
                Failure.Kind.MISMATCH,
                -1,
                title + ": rank " + receive.member() + " sent " + sent + ", rank " + member.rank + " expected "
                        + expected + "; both ends of an edge must pass the same " + what);
    }

    @Override
    void onFault(Failure fault) {
        failGraph.accept(fault);
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    Status outcome() {
        Failure failure = operation.failure();
        for (int i = 0; failure == null && i < parts.size(); i++)
            failure = parts.get(i).operation.failure();
        if (failure != null) throw member.exceptionFor(title, failure);
        return MessageStatus.NONE;
    }
}
