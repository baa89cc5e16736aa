package io.rankwire.internal.api.request;

import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.protocol.match.Transfer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An asynchronous sendRecv. A half that cannot finish has the other withdrawn. */
public final class SendRecvRequest extends ExchangeRequest {
    private static final String CALL = "sendRecvAsync";

    public SendRecvRequest(Member member, TransferRequest receive, TransferRequest send) {
        super(member, CALL, List.of(receive, send), false);
    }

    @Override
    Observer.Facts facts() {
        TransferRequest send = parts.getLast();
        return new Observer.Facts(CALL, member.context.name(), send.peer, send.tag, send.data.bytes(), "");
    }

    @Override
    @Nullable
    Failure faultOf(TransferRequest part) {
        return part.operation.failure();
    }

    @Override
    void onFault(Failure fault) {
        for (TransferRequest part : parts) {
            if (fault.kind() != Failure.Kind.MISFIT && part.operation instanceof Transfer transfer) {
                member.messenger.withdraw(transfer, Failure.CANCELLED);
            }
        }
    }

    @Override
    Status outcome() {
        return (culprit != null ? culprit : parts.getFirst()).outcome();
    }
}
