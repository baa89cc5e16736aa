package io.rankwire.internal.collective.check;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.lifecycle.FailureNews;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Transfer;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Finds out when members make different calls, and says how they differ.
 *
 * <p>All data of a call carries its {@link Signature}, and as its label a digest of all earlier signatures. The first
 * shows a mismatch where data meets. The second shows one where no data met, as between two roots of a broadcast, at
 * the next call. A call that stalls sends both to a member that it waits for. The notices are:
 *
 * <pre>
 * word: kind (upper half), sequence   payload
 * CHECK                               label (int), signature
 * HISTORY                             the signatures up to that sequence, oldest first
 * FAILED                              see {@link FailureNews}
 * </pre>
 */
public final class MismatchCheck {
    private static final int CHECK = 0;
    private static final int HISTORY = 1;
    private static final int FAILED = 2;

    private static final int REMEMBERED = 64;
    private static final long STALL_NS = 500_000_000;

    /** How long a member has to say which earlier call differed. */
    private static final long ANSWER_NS = 2_000_000_000;

    /** How long a call may still run after a member's death, which may have come after that member's part in it. */
    private static final long AFTER_DEATH_NS = 1_000_000_000;

    private final CheckedCalls collectives;
    private final Agenda agenda;
    private final Messenger messenger;
    private final Context context;
    private final int self;
    private final FailureNews news;
    private final long[] signatures = new long[REMEMBERED];
    private final int[] labels = new int[REMEMBERED];
    private final Runnable stallCheck = this::checkForStall;
    private long calls;
    private long laterSteps;
    private long digest;
    private boolean watching;
    private int watchedSequence;

    /** How often it has asked about the present stall. */
    private int checks;

    public MismatchCheck(CheckedCalls collectives, Agenda agenda, Messenger messenger, Context context) {
        this.collectives = collectives;
        this.agenda = agenda;
        this.messenger = messenger;
        this.context = context;
        this.self = context.memberOf(messenger.rank());
        news = new FailureNews(
                context,
                self,
                FAILED,
                Messenger.NOTICE_BYTES,
                (member, word, payload, bytes) -> messenger.notify(context, member, word, payload, bytes));
    }

    public int nextSequence() {
        return (int) calls;
    }

    public int label() {
        return (int) (digest >>> 44) & Transfer.LABEL_MASK;
    }

    public void record(long signature) {
        int index = indexOf(nextSequence());
        signatures[index] = signature;
        labels[index] = label();
        digest = (Long.rotateLeft(digest, 29) + signature + 1) * 0x9E3779B97F4A7C15L;
        calls++;
    }

    /** Records a call that may be a step of a larger one. Returns the number by which people know it, from 1. */
    public long recordAndNumber(long signature) {
        record(signature);
        if (Signature.isLaterStep(signature)) laterSteps++;
        return calls - laterSteps;
    }

    /** Makes sure that a stall of the oldest unfinished call will be noticed. */
    public void watch() {
        CheckedCall oldest = collectives.oldest();
        if (watching || oldest == null) return;
        watching = true;
        watchedSequence = oldest.sequence();
        agenda.after(STALL_NS << Math.min(checks / 4, 3), stallCheck);
    }

    /** A call need not wait for the dead member itself: it may wait for one that is late, and would then find out. */
    public void onDeath(Failure cause) {

        CheckedCall call = collectives.oldest();
        if (call == null) return;
        int sequence = call.sequence();
        agenda.after(AFTER_DEATH_NS, () -> {
            CheckedCall oldest = collectives.oldest();
            if (oldest != null && oldest.sequence() == sequence) collectives.failEverywhere(sequence, cause);
        });
    }

    public void explain(CheckedCall call, int member, int label, long signature, long sentBytes, long expectedBytes) {
        if (label != call.label()) {
            askWhichCallDiffered(member, call.sequence());
        } else if (signature != call.signature()) {
            mismatch(call.sequence(), member, signature);
        } else {
            int elementBytes = call.type().bytes();
            failAll(
                    call.sequence(),
                    call.title() + ": rank " + member + " sent " + sentBytes / elementBytes + " " + call.type()
                            + ", rank " + self + " expected " + expectedBytes / elementBytes + " "
                            + call.type()
                            + "; each pair of ranks must pass the same count for their block");
        }
    }

    public void broadcast(int sequence, Failure cause) {
        news.announce(sequence, cause);
    }

    public void onDeparture(Failure cause) {
        news.onDeparture(cause);
    }

    public void onNotice(int member, long word, long address, int bytes) {
        ByteBuffer payload = ByteBuffer.allocate(bytes);
        new ArrayRegion(payload.array(), 1).copyFrom(0, address, bytes);
        int sequence = (int) word;
        switch ((int) (word >>> 32)) {
            case CHECK -> onCheck(member, sequence, payload.getInt(), payload.getLong());
            case HISTORY -> onHistory(member, sequence, payload);
            default -> {
                Failure cause = FailureNews.decode(payload);
                if (collectives.failHere(sequence, cause)) news.relay(member, sequence, cause);
            }
        }
    }

    private void checkForStall() {
        watching = false;
        CheckedCall call = collectives.oldest();
        if (call != null && call.sequence() == watchedSequence && call.failure() == null) {
            Failure death = context.firstDeath();
            if (death != null) collectives.failEverywhere(call.sequence(), death);
            ByteBuffer payload = ByteBuffer.allocate(12).putInt(call.label()).putLong(call.signature());
            // One is enough: it differs, or is late, or is stalled too and asks the next.
            List<Integer> awaited = call.awaited();
            if (!awaited.isEmpty()) send(awaited.get(checks++ % awaited.size()), CHECK, call.sequence(), payload);
        } else {
            checks = 0;
        }
        watch();
    }

    /** A member that has not made the call yet says nothing, and is asked again. */
    private void onCheck(int member, int sequence, int label, long signature) {
        Failure failure = collectives.failureOf(sequence);
        if (failure != null) news.tell(member, sequence, failure);
        if (failure != null || !remembers(sequence)) return;
        if (labels[indexOf(sequence)] != label) askWhichCallDiffered(member, sequence);
        else if (signatures[indexOf(sequence)] != signature) mismatch(sequence, member, signature);
    }

    private void askWhichCallDiffered(int member, int sequence) {
        ByteBuffer payload = ByteBuffer.allocate(Messenger.NOTICE_BYTES);
        for (int earlier = sequence - payload.capacity() / Long.BYTES + 1; earlier != sequence + 1; earlier++) {
            if (remembers(earlier)) payload.putLong(signatures[indexOf(earlier)]);
        }
        send(member, HISTORY, sequence, payload);
        agenda.after(ANSWER_NS, () -> diverged(member, sequence));
    }

    private void onHistory(int member, int last, ByteBuffer payload) {
        for (int sequence = last - payload.remaining() / Long.BYTES + 1; payload.hasRemaining(); sequence++) {
            long signature = payload.getLong();
            if (remembers(sequence) && signature != signatures[indexOf(sequence)]) {
                mismatch(sequence, member, signature);
                return;
            }
        }
        diverged(member, last);
    }

    private void mismatch(int sequence, int member, long signature) {
        long mine = signatures[indexOf(sequence)];
        failAll(
                sequence,
                collectives.title(Signature.method(mine), numberOf(sequence)) + ": "
                        + Signature.contrast(member, signature, self, mine));
    }

    private void diverged(int member, int sequence) {
        failAll(
                sequence,
                collectives.title("a collective before", numberOf(sequence)) + ": rank " + member + " and rank " + self
                        + " differed in the call, count, type, operation or root");
    }

    private void failAll(int sequence, String detail) {
        collectives.failEverywhere(sequence, new Failure(Failure.Kind.MISMATCH, -1, detail));
    }

    @SuppressWarnings("ByteBufferBackingArray") // All payloads come from allocate().
    private void send(int member, int kind, int sequence, ByteBuffer payload) {
        long word = (long) kind << 32 | Integer.toUnsignedLong(sequence);
        var region = new ArrayRegion(payload.array(), 1);
        if (kind == CHECK) messenger.query(context, member, word, region, payload.position());
        else messenger.notify(context, member, word, region, payload.position());
    }

    /** Exact for the calls that it remembers. */
    private long numberOf(int sequence) {
        long number = calls - laterSteps;
        for (int later = nextSequence() - 1; later - sequence > 0; later--) {
            if (!remembers(later) || !Signature.isLaterStep(signatures[indexOf(later)])) number--;
        }
        return number;
    }

    private boolean remembers(int sequence) {
        int age = nextSequence() - sequence;
        return age > 0 && age <= Math.min(calls, REMEMBERED);
    }

    private static int indexOf(int sequence) {
        return sequence & (REMEMBERED - 1);
    }
}
