package io.rankwire.internal.api.request;

import io.rankwire.Message;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.span.RegionSpan;
import java.util.concurrent.atomic.AtomicBoolean;

/** A message that a probe has seen, and perhaps set aside. */
public final class ClaimedMessage implements Message {
    private final Member member;
    private final Status status;
    private final int claim;
    private final AtomicBoolean taken = new AtomicBoolean();

    public ClaimedMessage(Member member, Status status, int claim) {
        this.member = member;
        this.status = status;
        this.claim = claim;
    }

    @Override
    public Status status() {
        return status;
    }

    /** An interrupt cannot withdraw it, since it is matched. */
    @Override
    public Status recv(Span data) {
        return start("recv", data).awaitUninterruptibly();
    }

    @Override
    public Request recvAsync(Span data) {
        return start("recvAsync", data);
    }

    @Override
    public String toString() {
        return "Message[" + status.bytes() + " bytes from rank " + status.source() + ", tag " + status.tag() + "]";
    }

    private TransferRequest start(String call, Span span) {
        RegionSpan data = member.arguments.writable(call, span);
        member.enter(call);
        try {
            if (taken.getAndSet(true)) throw new IllegalStateException(call + ": " + this + " was received already");
            var request =
                    new TransferRequest(member, TransferRequest.Kind.RECEIVE, data, status.source(), status.tag());
            return request.named(call).start(claim);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }
}
