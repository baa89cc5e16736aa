package io.rankwire.internal.recovery;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank's agreements, and the context of the whole job over which their messages travel.
 *
 * <p>That context never fails or closes. So an agreement works on a revoked communicator, and a rank that has decided and
 * closed the communicator still answers one that has not.
 */
public final class Agreements implements Context.Listener {
    /** Series whose last decision is kept. A member that lags further behind than this has been cut off. */
    private static final int REMEMBERED = 1024;

    final Agenda agenda;
    final Messenger messenger;
    final IntUnaryOperator hostOf;
    private final Context context;
    private final List<Agreement> open = new ArrayList<>();
    private final SequencedMap<Series, AgreementMessage> decisions = new LinkedHashMap<>();
    private final Map<Series, List<Post>> early = new HashMap<>();

    /** By rank: the start of a message that is longer than a notice. */
    private final Map<Integer, ByteBuffer> arriving = new HashMap<>();

    /** Null in the many jobs that never agree. */
    private @Nullable LastDecisions lastDecisions;

    private record Series(int context, long topic) {
        static Series of(AgreementMessage received) {
            return new Series(received.to(), received.topic());
        }
    }

    private record Post(int rank, AgreementMessage message) {}

    /** Each rank makes it at the same point, so that its context has the same id on all. */
    public Agreements(Agenda agenda, Messenger messenger, int size, IntUnaryOperator hostOf) {
        this.hostOf = hostOf;
        this.agenda = agenda;
        this.messenger = messenger;
        int[] ids = new int[size];
        Arrays.fill(ids, messenger.contexts().reserve());
        context = new Context(
                "agreements", messenger.rank(), IntStream.range(0, size).toArray(), ids);
        messenger.contexts().open(context, this);
    }

    /** The caller leaves the agreement to the engine, so it goes on if the caller is interrupted. */
    public void start(Agreement agreement) {
        agenda.detach(agreement);
        open.add(agreement);
        List<Post> posts = early.remove(seriesOf(agreement));
        if (posts != null) posts.forEach(post -> deliver(post.rank, post.message));
        if (!agreement.isDone()) agreement.advance();
    }

    void send(int rank, AgreementMessage message) {
        byte[] bytes = message.encode();
        for (int at = 0; at < bytes.length; at += Messenger.NOTICE_BYTES) {
            byte[] piece = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + Messenger.NOTICE_BYTES));
            messenger.notify(context, rank, bytes.length, new ArrayRegion(piece, 1), piece.length);
        }
    }

    /** Ends an agreement, and keeps its decision for members that ask later. */
    void decided(Agreement agreement, Context members, AgreementMessage decision) {
        open.remove(agreement);
        if (lastDecisions == null) lastDecisions = new LastDecisions(context.size());
        lastDecisions.add(decision, members, messenger.rank());
        decisions.putLast(seriesOf(agreement), decision);
        if (decisions.size() > REMEMBERED) decisions.pollFirstEntry();
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
    public void onNotice(int rank, long messageBytes, long address, int bytes) {
        ByteBuffer message = arriving.computeIfAbsent(rank, _ -> ByteBuffer.allocate((int) messageBytes));
        new ArrayRegion(message.array(), 1).copyFrom(message.position(), address, bytes);
        if (message.position(message.position() + bytes).hasRemaining()) return;
        arriving.remove(rank);
        deliver(rank, AgreementMessage.decode(message.array()));
    }

    @Override
    public void onDeparture(Failure cause) {
        arriving.remove(cause.rank());
        for (Agreement agreement : List.copyOf(open)) agreement.advance();
    }

    @Override
    public void onJobClosing() {
        for (Agreement agreement : open) agenda.finish(agreement, Failure.JOB_CLOSED);
        open.clear();
        if (lastDecisions != null) messenger.departures().handOn(lastDecisions.encode());
    }

    @Override
    public void addAwaited(Awaited awaited) {
        for (Agreement agreement : open) agreement.addAwaited(awaited);
    }

    private void deliver(int rank, AgreementMessage message) {
        Series series = Series.of(message);
        boolean decision = message.kind() == AgreementMessage.Kind.DECIDE;
        for (Agreement agreement : open) {
            if (!seriesOf(agreement).equals(series)) continue;
            if (agreement.number == message.number() || (decision && agreement.number < message.number())) {
                agreement.receive(rank, message);
                return;
            }
        }
        AgreementMessage last = decisions.get(series);
        if (last == null || message.number() > last.number()) {
            early.computeIfAbsent(series, _ -> new ArrayList<>()).add(new Post(rank, message));
        } else if (!message.kind().decides()) {
            send(
                    rank,
                    new AgreementMessage(
                            last.kind(), message.from(), message.to(), last.topic(), last.number(), last.body()));
        }
    }

    private static Series seriesOf(Agreement agreement) {
        return new Series(agreement.id, agreement.topic);
    }
}
