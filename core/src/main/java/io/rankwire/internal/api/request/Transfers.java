package io.rankwire.internal.api.request;

import io.rankwire.RankwireException;
import io.rankwire.Status;
import io.rankwire.TruncatedMessageException;
import io.rankwire.WaitInterruptedException;
import io.rankwire.WaitTimeoutException;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Staged;
import io.rankwire.internal.protocol.match.Transfer;
import org.jspecify.annotations.Nullable;

/** Turns the arguments of a message into a transfer, and a finished transfer into a status or an exception. */
public final class Transfers {
    public static final Failure INTERRUPTED = new Failure(Failure.Kind.CANCELLED, -1, "interrupted");

    private static final Failure TIMED_OUT = new Failure(Failure.Kind.CANCELLED, -1, "timed out");

    private Transfers() {}

    /** Under the lock, after a blocking call's wait has ended early: the cause with which to withdraw it. */
    public static Failure gaveUp(Engine engine, Operation operation, long timeoutNs) {
        if (timeoutNs == Long.MAX_VALUE || Thread.currentThread().isInterrupted()) return INTERRUPTED;
        engine.waits().missed(operation);
        return TIMED_OUT;
    }

    public static boolean sendNow(Member member, RegionSpan data, int destination, int tag) {
        return member.messenger.sendNow(
                member.context, destination, tag, data.element.code(), data.region, data.offset, data.bytes());
    }

    public static void prepare(
            Member member, Send send, RegionSpan data, int destination, int tag, boolean synchronous) {
        send.prepare(member.context, destination, tag, data.region, data.offset, data.bytes());
        send.type(data.element.code());
        if (synchronous) send.synchronous();
        if (data.region.device != null) Staged.attach(send, data.region.device, member.agenda);
    }

    public static void prepare(Member member, Receive receive, @Nullable RegionSpan data, int source, int tag) {
        RegionSpan target = data == null ? RegionSpan.EMPTY : data;
        receive.prepare(
                member.context,
                Arguments.orAny(source),
                Arguments.orAny(tag),
                target.region,
                target.offset,
                target.bytes());
        if (data == null) receive.probeOnly();
        else receive.type(data.element.code());
        if (target.region.device != null) Staged.attach(receive, target.region.device, member.agenda);
    }

    /** The status of a finished receive, counted in {@code type} or else in the sender's. */
    public static Status statusOf(Member member, Receive receive, @Nullable ElementType type) {
        ElementType counted = type != null ? type : ElementType.ofCode(receive.messageLabel());
        return sharedStatus(member, receive.member(), receive.tag(), counted, receive.messageBytes());
    }

    /**
     * The statuses of a loop are mostly alike, and then the same objects. Until a job's first collection, all new memory is a page
     * that the kernel has yet to supply, which made a short message take a third longer.
     */
    static Status sharedStatus(Member member, int source, int tag, ElementType type, long bytes) {
        long count = bytes >>> Integer.numberOfTrailingZeros(type.bytes());
        int place = (source + 7 * tag) & (member.recentStatuses.length - 1);
        Status last = member.recentStatuses[place];
        if (last != null
                && last.source() == source
                && last.tag() == tag
                && last.count() == count
                && last.bytes() == bytes) return last;
        var status = new MessageStatus(source, tag, count, bytes);
        member.recentStatuses[place] = status;
        return status;
    }

    public static RuntimeException exceptionFor(Member member, Transfer transfer, Failure failure) {
        String title = transfer.describe();
        if (failure.equals(INTERRUPTED)) return new WaitInterruptedException(title + ": interrupted, and withdrawn");
        if (failure.equals(TIMED_OUT))
            return new WaitTimeoutException(title + ": no message came in time, and the receive is withdrawn");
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
}
