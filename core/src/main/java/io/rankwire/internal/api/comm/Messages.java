package io.rankwire.internal.api.comm;

import io.rankwire.Communicator;
import io.rankwire.Message;
import io.rankwire.RankwireException;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.ClaimedMessage;
import io.rankwire.internal.api.request.MessageStatus;
import io.rankwire.internal.api.request.SendRecvRequest;
import io.rankwire.internal.api.request.TransferRequest;
import io.rankwire.internal.api.request.TransferRequest.Kind;
import io.rankwire.internal.api.request.Transfers;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Several;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Transfer;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator's point-to-point calls. Blocking ones reuse their transfers. */
final class Messages {
    /** The least eager limit. */
    private static final int SHORT_DEVICE_BYTES = 64 << 10;

    private final Member member;
    private final Engine engine;
    private final Messenger messenger;
    private final Arguments arguments;

    /** Under the lock: transfers for blocking calls. A second thread at the same time makes its own. */
    private final Send ownSend = new Send();

    private final Receive ownReceive = new Receive();
    private boolean sending;
    private boolean receiving;

    Messages(Member member) {
        this.member = member;
        this.engine = member.engine;
        this.messenger = member.messenger;
        this.arguments = member.arguments;
    }

    void send(String call, Span span, int destination, int tag, boolean synchronous) {
        RegionSpan data = arguments.readable(call, span);
        arguments.destination(call, destination, tag);
        if (data.region.device != null && destination != Communicator.NO_RANK) data = shortOnHost(data);
        member.enter(call);
        try {
            if (destination == Communicator.NO_RANK
                    || (!synchronous && Transfers.sendNow(member, data, destination, tag))) return;
            Send send = borrowSend();
            try {
                Transfers.prepare(member, send, data, destination, tag, synchronous);
                send.name(call);
                messenger.start(send);
                awaitOrWithdraw(send, Long.MAX_VALUE);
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

    /** A short message leaves from a copy, so that it can go eagerly. */
    private static RegionSpan shortOnHost(RegionSpan data) {
        try {
            return data.bytes() <= SHORT_DEVICE_BYTES ? DeviceSpans.onHost(data) : data;
        } catch (RankwireException unreadable) {
            return data; // The send meets the same fault, and tells its receiver.
        }
    }

    TransferRequest sendAsync(String call, Span span, int destination, int tag, boolean synchronous) {
        RegionSpan data = arguments.readable(call, span);
        arguments.destination(call, destination, tag);
        member.enter(call);
        try {
            return new TransferRequest(member, synchronous ? Kind.SEND_SYNC : Kind.SEND, data, destination, tag)
                    .named(call)
                    .start(0);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
            Reference.reachabilityFence(data);
        }
    }

    /** With no span, a probe. */
    Status receive(String call, @Nullable RegionSpan data, int source, int tag, long timeoutNs) {
        arguments.source(call, source, tag);
        member.enter(call);
        Receive receive = borrowReceive();
        try {
            if (source == Communicator.NO_RANK) return MessageStatus.NONE;
            Transfers.prepare(member, receive, data, source, tag);
            receive.name(call);
            messenger.start(receive);
            awaitOrWithdraw(receive, timeoutNs);
            check(receive);
            return Transfers.statusOf(member, receive, data == null ? null : data.element);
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
            return new TransferRequest(member, kind, data == null ? RegionSpan.EMPTY : data, source, tag)
                    .named(call)
                    .start(0);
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
            Transfers.prepare(member, probe, null, source, tag);
            if (claim) probe.claimOnly();
            probe.name(call);
            messenger.start(probe);
            if (wait) awaitOrWithdraw(probe, Long.MAX_VALUE);
            if (!probe.isDone()) messenger.withdrawPoll(probe);
            if (!wait && Failure.CANCELLED.equals(probe.failure())) {
                engine.waits().missed(probe);
                if (!worked) engine.giveWay();
                return Optional.empty();
            }
            check(probe);
            return Optional.of(new ClaimedMessage(member, Transfers.statusOf(member, probe, null), probe.claim()));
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
        if (destination == Communicator.NO_RANK) return receive("sendRecv", in, source, tag, Long.MAX_VALUE);
        if (source == Communicator.NO_RANK) {
            send("sendRecv", out, destination, tag, false);
            return MessageStatus.NONE;
        }
        member.enter("sendRecv");
        Send send = borrowSend();
        Receive receive = borrowReceive();
        Observer observer = member.agenda.observer;
        Observer.Timing timing = observer == null ? null : observer.beginCall(false);
        try {
            Transfers.prepare(member, receive, in, source, tag);
            Transfers.prepare(member, send, out, destination, tag, false);
            receive.name("sendRecv");
            send.name("sendRecv");
            messenger.start(receive);
            messenger.start(send);
            awaitBoth(send, receive);
            boolean receiveFailedFirst = send.failure() == null || Failure.CANCELLED.equals(send.failure());
            check(receiveFailedFirst ? receive : send);
            return Transfers.statusOf(member, receive, in.element);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            if (timing != null && !member.agenda.isClosing()) endTiming(timing, send, receive);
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

    private RegionSpan checkExchange(String call, RegionSpan out, int destination, Span incoming, int source, int tag) {
        RegionSpan in = arguments.writable(call, incoming);
        arguments.destination(call, destination, tag);
        arguments.source(call, source, tag);
        if (destination != Communicator.NO_RANK && source != Communicator.NO_RANK && in.overlaps(out)) {
            throw arguments.wrong(call, "the outgoing and the incoming span overlap; receive into other memory");
        }
        return in;
    }

    private void endTiming(Observer.Timing timing, Send send, Receive receive) {
        Failure failure = receive.failure() != null ? receive.failure() : send.failure();
        timing.end(
                new Observer.Facts("sendRecv", member.context.name(), send.member(), send.tag, send.bytes, ""),
                failure == null ? null : failure.detail());
    }

    private void awaitOrWithdraw(Transfer transfer, long timeoutNs) {
        engine.await(transfer, timeoutNs, true);
        if (transfer.isDone()) return;
        messenger.withdraw(transfer, Transfers.gaveUp(engine, transfer, timeoutNs));
        engine.await(transfer, Long.MAX_VALUE, false);
    }

    /** Waits for both halves, or once one has failed, for the other to be withdrawn. */
    private void awaitBoth(Send send, Receive receive) {
        // Nearly all calls end within this, which needs no object that listens to both.
        engine.await(receive, 1_000_000, true);
        if (receive.isDone() && receive.failure() == null) {
            awaitOrWithdraw(send, Long.MAX_VALUE);
            return;
        }
        var both = new Several(engine.agenda(), List.of(send, receive), 2);
        engine.await(both, Long.MAX_VALUE, true);
        both.dismiss();
        if (receive.isMisfit()) awaitOrWithdraw(send, Long.MAX_VALUE);
        Failure cause = both.isDone() ? Failure.CANCELLED : Transfers.INTERRUPTED;
        messenger.withdraw(receive, cause);
        messenger.withdraw(send, cause);
        engine.await(receive, Long.MAX_VALUE, false);
        engine.await(send, Long.MAX_VALUE, false);
    }

    private void check(Transfer transfer) {
        Failure failure = transfer.failure();
        if (failure != null) throw Transfers.exceptionFor(member, transfer, failure);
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
