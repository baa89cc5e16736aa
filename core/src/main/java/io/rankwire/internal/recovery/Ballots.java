package io.rankwire.internal.recovery;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.messaging.Awaited;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.IntStream;

/**
 * A rank's ballots, and the context of the whole job over which their letters travel.
 *
 * <p>That context never fails or closes. So a ballot works on a revoked communicator, and a rank that has decided and
 * closed the communicator still answers one that has not.
 */
public final class Ballots implements Context.Listener {
    /** Series whose last decision is kept. A member that lags further behind than this has been cut off. */
    private static final int REMEMBERED = 1024;

    final Engine engine;
    private final Context context;
    private final List<Ballot> open = new ArrayList<>();
    private final SequencedMap<Series, Letter> decisions = new LinkedHashMap<>();
    private final Map<Series, List<Post>> early = new HashMap<>();

    /** By rank: the start of a letter that is longer than a notice. */
    private final Map<Integer, ByteBuffer> arriving = new HashMap<>();

    private record Series(int context, long topic) {
        static Series of(Letter received) {
            return new Series(received.to(), received.topic());
        }
    }

    private record Post(int rank, Letter letter) {}

    /** Each rank makes it at the same point, so that its context has the same id on all. */
    public Ballots(Engine engine, int size) {
        this.engine = engine;
        int[] ids = new int[size];
        Arrays.fill(ids, engine.contexts().reserve());
        context = new Context("ballots", engine.rank(), IntStream.range(0, size).toArray(), ids);
        engine.contexts().open(context, this);
    }

    /** The caller leaves the ballot to the engine, so it goes on if the caller is interrupted. */
    public void start(Ballot ballot) {
        engine.detach(ballot, 0);
        open.add(ballot);
        List<Post> posts = early.remove(seriesOf(ballot));
        if (posts != null) posts.forEach(post -> deliver(post.rank, post.letter));
        if (!ballot.isDone()) ballot.advance();
    }

    void send(int rank, Letter letter) {
        byte[] bytes = letter.encode();
        for (int at = 0; at < bytes.length; at += Engine.NOTICE_BYTES) {
            byte[] piece = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + Engine.NOTICE_BYTES));
            engine.notify(context, rank, bytes.length, new ArrayRegion(piece, 1), piece.length);
        }
    }

    /** Ends a ballot, and keeps its decision for members that ask later. */
    void decided(Ballot ballot, Letter decision) {
        open.remove(ballot);
        decisions.putLast(seriesOf(ballot), decision);
        if (decisions.size() > REMEMBERED) decisions.pollFirstEntry();
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
    public void onNotice(int rank, long letterBytes, long address, int bytes) {
        ByteBuffer letter = arriving.computeIfAbsent(rank, _ -> ByteBuffer.allocate((int) letterBytes));
        new ArrayRegion(letter.array(), 1).copyFrom(letter.position(), address, bytes);
        if (letter.position(letter.position() + bytes).hasRemaining()) return;
        arriving.remove(rank);
        deliver(rank, Letter.decode(letter.array()));
    }

    @Override
    public void onDeparture(Failure cause) {
        arriving.remove(cause.rank());
        for (Ballot ballot : List.copyOf(open)) ballot.advance();
    }

    @Override
    public void onJobClosing() {
        for (Ballot ballot : open) engine.finish(ballot, Failure.JOB_CLOSED);
        open.clear();
    }

    @Override
    public void addAwaited(Awaited awaited) {
        for (Ballot ballot : open) ballot.addAwaited(awaited);
    }

    private void deliver(int rank, Letter letter) {
        Series series = Series.of(letter);
        boolean decision = letter.kind() == Letter.Kind.DECIDE;
        for (Ballot ballot : open) {
            if (!seriesOf(ballot).equals(series)) continue;
            if (ballot.number == letter.number() || (decision && ballot.number < letter.number())) {
                ballot.receive(rank, letter);
                return;
            }
        }
        Letter last = decisions.get(series);
        if (last == null || letter.number() > last.number()) {
            early.computeIfAbsent(series, _ -> new ArrayList<>()).add(new Post(rank, letter));
        } else if (!decision) {
            send(rank, new Letter(last.kind(), letter.from(), letter.to(), last.topic(), last.number(), last.body()));
        }
    }

    private static Series seriesOf(Ballot ballot) {
        return new Series(ballot.id, ballot.topic);
    }
}
