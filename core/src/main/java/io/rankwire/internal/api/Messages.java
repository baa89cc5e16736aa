package io.rankwire.internal.api;

import io.rankwire.Communicator;
import io.rankwire.Message;
import io.rankwire.RankwireException;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import io.rankwire.TruncatedMessageException;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.TransferRequest.Kind;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Quorum;
import io.rankwire.internal.messaging.Receive;
import io.rankwire.internal.messaging.Send;
import io.rankwire.internal.messaging.Transfer;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator's point-to-point calls. Blocking ones reuse their transfers. */
final class Messages {
    private static final Failure INTERRUPTED = new Failure(Failure.Kind.CANCELLED, -1, "interrupted");
    static final RegionSpan NOTHING = (RegionSpan) Span.of(new byte[0]);

    private final Member member;
    private final Engine engine;
    private final Arguments arguments;

    /** Under the lock: transfers for blocking calls. A second thread at the same time makes its own. */
    private final Send ownSend = new Send();

    private final Receive ownReceive = new Receive();
    private boolean sending;
    private boolean receiving;

    Messages(Member member) {
        this.member = member;
        this.engine = member.engine;
        this.arguments = member.arguments;
    }

    void send(String call, Span span, int destination, int tag, boolean synchronous) {
        RegionSpan data = arguments.readable(call, span);
        arguments.destination(call, destination, tag);
        member.enter(call);
        try {
            if (destination == Communicator.NO_RANK || (!synchronous && sendNow(member, data, destination, tag)))
                return;
            Send send = borrowSend();
            try {
                prepare(member, send, data, destination, tag, synchronous);
                engine.start(send);
                awaitOrWithdraw(send);
                check(send);
            } finally {
                giveBack(send);
            }
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
            Reference.reachabilityFence(data);
        }
    }

    TransferRequest sendAsync(String call, Span span, int destination, int tag, boolean synchronous) {
        RegionSpan data = arguments.readable(call, span);
        arguments.destination(call, destination, tag);
        member.enter(call);
        try {
            return new TransferRequest(member, synchronous ? Kind.SEND_SYNC : Kind.SEND, data, destination, tag)
                    .start(0);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
            Reference.reachabilityFence(data);
        }
    }

    /** With no span, a probe. */
    Status receive(String call, @Nullable RegionSpan data, int source, int tag) {
        arguments.source(call, source, tag);
        member.enter(call);
        Receive receive = borrowReceive();
        try {
            if (source == Communicator.NO_RANK) return MessageStatus.NONE;
            prepare(member, receive, data, source, tag);
            engine.start(receive);
            awaitOrWithdraw(receive);
            check(receive);
            return statusOf(receive, data == null ? null : data.element);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            giveBack(receive);
            engine.leave();
        }
    }

    Request receiveAsync(String call, @Nullable RegionSpan data, int source, int tag) {
        arguments.source(call, source, tag);
        member.enter(call);
        try {
            Kind kind = data == null ? Kind.PROBE : Kind.RECEIVE;
            return new TransferRequest(member, kind, data == null ? NOTHING : data, source, tag).start(0);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    /** Looks for a message, and with {@code claim} sets it aside. */
    Optional<Message> probe(String call, int source, int tag, boolean claim, boolean wait) {
        arguments.source(call, source, tag);
        member.enter(call);
        Receive probe = borrowReceive();
        try {
            if (source == Communicator.NO_RANK) return Optional.of(new ClaimedMessage(member, MessageStatus.NONE, 0));
            boolean worked = !wait && engine.poll();
            prepare(member, probe, null, source, tag);
            if (claim) probe.claimOnly();
            engine.start(probe);
            if (wait) awaitOrWithdraw(probe);
            if (!probe.isDone()) engine.withdrawPoll(probe);
            if (!wait && Failure.CANCELLED.equals(probe.failure())) {
                if (!worked) engine.giveWay();
                return Optional.empty();
            }
            check(probe);
            return Optional.of(new ClaimedMessage(member, statusOf(probe, null), probe.claim()));
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            giveBack(probe);
            engine.leave();
        }
    }

    Status sendRecv(Span outgoing, int destination, Span incoming, int source, int tag) {
        RegionSpan out = arguments.readable("sendRecv", outgoing);
        RegionSpan in = checkExchange("sendRecv", out, destination, incoming, source, tag);
        if (destination == Communicator.NO_RANK) return receive("sendRecv", in, source, tag);
        if (source == Communicator.NO_RANK) {
            send("sendRecv", out, destination, tag, false);
            return MessageStatus.NONE;
        }
        member.enter("sendRecv");
        Send send = borrowSend();
        Receive receive = borrowReceive();
        try {
            prepare(member, receive, in, source, tag);
            prepare(member, send, out, destination, tag, false);
            engine.start(receive);
            engine.start(send);
            awaitBoth(send, receive);
            boolean receiveFailedFirst = send.failure() == null || Failure.CANCELLED.equals(send.failure());
            check(receiveFailedFirst ? receive : send);
            return statusOf(receive, in.element);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            giveBack(send);
            giveBack(receive);
            engine.leave();
        }
    }

    Request sendRecvAsync(Span outgoing, int destination, Span incoming, int source, int tag) {
        RegionSpan out = arguments.readable("sendRecvAsync", outgoing);
        RegionSpan in = checkExchange("sendRecvAsync", out, destination, incoming, source, tag);
        member.enter("sendRecvAsync");
        try {
            var request = new SendRecvRequest(
                    member,
                    new TransferRequest(member, Kind.RECEIVE, in, source, tag),
                    new TransferRequest(member, Kind.SEND, out, destination, tag));
            request.restart();
            return request;
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    /** The status of a finished receive, counted in {@code type} or else in the sender's. */
    static Status statusOf(Receive receive, @Nullable ElementType type) {
        int elementBytes = (type != null ? type : ElementType.ofCode(receive.messageLabel())).bytes();
        long bytes = receive.messageBytes();
        return new MessageStatus(
                receive.member(), receive.tag(), bytes >>> Integer.numberOfTrailingZeros(elementBytes), bytes);
    }

    static RuntimeException exceptionFor(Member member, Transfer transfer, Failure failure) {
        String title = transfer.describe();
        if (failure.equals(INTERRUPTED)) return new WaitInterruptedException(title + ": interrupted, and withdrawn");
        if (failure.kind() != Failure.Kind.MISFIT || !(transfer instanceof Receive receive)) {
            return member.exceptionFor(title, failure);
        }
        ElementType sent = ElementType.ofCode(receive.messageLabel());
        if (failure.equals(Failure.WRONG_TYPE)) {
            return new RankwireException(title + ": the message has " + receive.messageBytes() / sent.bytes() + " "
                    + sent + ", but the span holds " + ElementType.ofCode(receive.typeCode())
                    + "; receive it as " + sent
                    + ", or view either span as(DataType.BYTE) to take the bytes as they are");
        }
        return new TruncatedMessageException(
                title + ": the message has " + receive.messageBytes() / sent.bytes() + " " + sent
                        + " (" + receive.messageBytes() + " bytes), but the span has room for "
                        + receive.capacity() / sent.bytes() + " ("
                        + receive.capacity() + " bytes); pass a longer span, or probe for the size first");
    }

    private RegionSpan checkExchange(String call, RegionSpan out, int destination, Span incoming, int source, int tag) {
        RegionSpan in = arguments.writable(call, incoming);
        arguments.destination(call, destination, tag);
        arguments.source(call, source, tag);
        if (destination != Communicator.NO_RANK && source != Communicator.NO_RANK && in.overlaps(out)) {
            throw arguments.wrong(call, "the outgoing and the incoming span overlap; receive into other memory");
        }
        return in;
    }

    static boolean sendNow(Member member, RegionSpan data, int destination, int tag) {
        return member.engine.sendNow(
                member.context, destination, tag, data.element.code(), data.region, data.offset, data.bytes());
    }

    static void prepare(Member member, Send send, RegionSpan data, int destination, int tag, boolean synchronous) {
        send.prepare(member.context, destination, tag, data.region, data.offset, data.bytes());
        send.type(data.element.code());
        if (synchronous) send.synchronous();
    }

    static void prepare(Member member, Receive receive, @Nullable RegionSpan data, int source, int tag) {
        RegionSpan target = data == null ? NOTHING : data;
        receive.prepare(
                member.context,
                Arguments.orAny(source),
                Arguments.orAny(tag),
                target.region,
                target.offset,
                target.bytes());
        if (data == null) receive.probeOnly();
        else receive.type(data.element.code());
    }

    private void awaitOrWithdraw(Transfer transfer) {
        engine.await(transfer, Long.MAX_VALUE, true);
        if (transfer.isDone()) return;
        engine.withdraw(transfer, INTERRUPTED);
        engine.await(transfer, Long.MAX_VALUE, false);
    }

    /** Waits for both halves, or once one has failed, for the other to be withdrawn. */
    private void awaitBoth(Send send, Receive receive) {
        // Nearly all calls end within this, which needs no object that listens to both.
        engine.await(receive, 1_000_000, true);
        if (receive.isDone() && receive.failure() == null) {
            awaitOrWithdraw(send);
            return;
        }
        var both = new Quorum(engine, List.of(send, receive), 2);
        engine.await(both, Long.MAX_VALUE, true);
        both.dismiss();
        if (receive.isMisfit()) awaitOrWithdraw(send);
        Failure cause = both.isDone() ? Failure.CANCELLED : INTERRUPTED;
        engine.withdraw(receive, cause);
        engine.withdraw(send, cause);
        engine.await(receive, Long.MAX_VALUE, false);
        engine.await(send, Long.MAX_VALUE, false);
    }

    private void check(Transfer transfer) {
        Failure failure = transfer.failure();
        if (failure != null) throw exceptionFor(member, transfer, failure);
    }

    private Send borrowSend() {
        if (sending) return new Send();
        sending = true;
        return ownSend;
    }

    private Receive borrowReceive() {
        if (receiving) return new Receive();
        receiving = true;
        return ownReceive;
    }

    @SuppressWarnings("ReferenceEquality")
    private void giveBack(Transfer transfer) {
        if (transfer.isInUse()) return; // An error unwound the wait, and the engine still has it.
        transfer.forgetMemory();
        if (transfer == ownSend) sending = false;
        if (transfer == ownReceive) receiving = false;
    }
}
