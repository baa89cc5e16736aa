package io.rankwire.internal.api;

import io.rankwire.Status;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Receive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A neighbour collective. Its failure on one rank fails its graph on all. */
final class NeighbourRequest extends ExchangeRequest {
    private final RankCommunicator channel;
    private final String title;

    NeighbourRequest(RankCommunicator channel, String call, List<TransferRequest> parts) {
        super(channel.member, parts);
        this.channel = channel;
        this.title = call + " on " + member.context.name();
    }

    @Override
    @Nullable
    Failure faultOf(TransferRequest part) {
        Failure failure = part.operation.failure();
        boolean arrived = failure == null || failure.equals(Failure.TRUNCATED);
        if (!arrived || !(part.operation instanceof Receive receive) || receive.messageBytes() == receive.capacity()) {
            return failure;
        }
        return new Failure(
                Failure.Kind.MISMATCH,
                -1,
                title + ": rank " + receive.member() + " sent " + receive.messageBytes() + " bytes, rank " + member.rank
                        + " expected " + receive.capacity() + "; both ends of an edge must pass the same count");
    }

    @Override
    void onFault(Failure fault) {
        channel.failAll(fault);
    }

    @Override
    String title() {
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
