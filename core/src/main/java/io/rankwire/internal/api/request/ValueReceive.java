package io.rankwire.internal.api.request;

import io.rankwire.Communicator;
import io.rankwire.RankwireException;
import io.rankwire.Received;
import io.rankwire.TruncatedMessageException;
import io.rankwire.internal.api.codec.ReceivedValue;
import io.rankwire.internal.api.codec.ValueCodec;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.span.BuiltinType;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Receive;
import org.jspecify.annotations.Nullable;

/**
 * A receive that learns its size from its message: it claims one, makes room, and takes it. The engine drives both
 * halves. A message that is no value of the codec's is taken all the same, or its sender would wait for ever.
 */
public final class ValueReceive<T> extends Operation {
    private final Member member;
    private final String call;
    private final ValueCodec<T> codec;
    private final int source;
    private final int tag;
    private final Receive claim = new Receive();
    private ValueCodec.@Nullable Room<T> room;
    private @Nullable OutOfMemoryError noRoom;

    /** The source and the tag are checked. */
    public ValueReceive(Member member, String call, ValueCodec<T> codec, int source, int tag) {
        this.member = member;
        this.call = call;
        this.codec = codec;
        this.source = source;
        this.tag = tag;
    }

    /** Under the lock. */
    public void start() {
        if (source == Communicator.NO_RANK) {
            member.agenda.finish(this);
            return;
        }
        Transfers.prepare(member, claim, null, source, tag);
        claim.claimOnly();
        claim.partOf(call);
        member.context.holds++;
        member.agenda.starting(this);
        member.messenger.start(claim);
        if (claim.isDone()) proceed();
        else claim.addListener(_ -> onClaimDone());
    }

    /** Under the lock. Returns false if it has a message already, and so runs to its end. */
    public boolean withdraw(Failure cause) {
        if (isDone()) return false;
        member.messenger.withdraw(claim, cause);
        return cause.equals(failure());
    }

    /** Decodes the value, once this is done. Needs no lock. */
    public Received<T> outcome() {
        if (source == Communicator.NO_RANK) return new ReceivedValue<>(null, source, Communicator.ANY_TAG);
        Failure failure = failure();
        if (failure != null) throw Transfers.exceptionFor(member, claim, failure);
        if (noRoom != null) throw noRoom;
        if (room == null) throw misfit();
        return new ReceivedValue<>(room.decode(this::describe, claim.member()), claim.member(), claim.tag());
    }

    @Override
    public String describe() {
        return claim.describe();
    }

    @Override
    public void addAwaited(Awaited awaited) {
        claim.addAwaited(awaited);
    }

    @Override
    protected boolean awaitsOneRank() {
        return true;
    }

    @Override
    public Observer.Facts facts() {
        boolean matched = claim.matched;
        return new Observer.Facts(
                call,
                member.context.name(),
                matched ? claim.member() : source,
                matched ? claim.tag() : tag,
                matched ? claim.messageBytes() : 0,
                "");
    }

    /** It may be in the middle of a transport's poll, where nothing can start. */
    private void onClaimDone() {
        Failure failure = claim.failure();
        if (failure != null) member.agenda.finish(this, failure);
        member.agenda.runOnce(() -> {
            proceed();
            return 1;
        });
    }

    private void proceed() {
        Failure failure = member.agenda.isClosing() ? Failure.JOB_CLOSED : claim.failure();
        if (failure == null && !isDone()) take();
        else if (failure != null && !isDone()) member.agenda.finish(this, failure);
        member.messenger.contexts().release(member.context);
    }

    private void take() {
        try {
            if (fits()) room = codec.roomFor(claim.messageBytes());
        } catch (OutOfMemoryError e) {
            noRoom = e;
        }
        RegionSpan target = room == null ? RegionSpan.EMPTY : (RegionSpan) room.span();
        var receive = new Receive();
        Transfers.prepare(member, receive, target, claim.member(), claim.tag());
        receive.redeem(claim.claim());
        receive.partOf(call);
        receive.addListener(_ -> {
            Failure cause = receive.failure();
            if (cause == null || receive.isMisfit()) member.agenda.finish(this);
            else member.agenda.finish(this, cause);
        });
        if (isDetached()) member.engine.detach(receive, target.bytes());
        member.messenger.start(receive);
    }

    private boolean fits() {
        long bytes = claim.messageBytes();
        return bytes <= codec.limitBytes() && bytes % codec.type().bytes() == 0 && (bytes == 0 || hasFittingType());
    }

    private boolean hasFittingType() {
        ElementType sent = ElementType.ofCode(claim.messageLabel());
        ElementType wanted = BuiltinType.elementOf(codec.type());
        return sent == wanted || sent == ElementType.BYTE || wanted == ElementType.BYTE;
    }

    private RankwireException misfit() {
        String what = describe() + ": the message";
        long bytes = claim.messageBytes();
        if (bytes > codec.limitBytes())
            return new TruncatedMessageException(ValueCodec.tooLong(what, bytes, codec.limitBytes()));
        String problem = hasFittingType()
                ? " has " + bytes + " bytes, which are no whole number of " + codec.type()
                : " holds " + ElementType.ofCode(claim.messageLabel()) + ", but the codec is one of "
                        + codec.definition();
        return new RankwireException(what + problem + "; use the sender's codec");
    }
}
