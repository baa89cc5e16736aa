package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.reduce.Reducer;
import io.rankwire.internal.reduce.Reducers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a communicator's group steps, one at a time and without ever waiting. A member posts its chunks a few ahead
 * of those that it has consumed, and consumes a chunk once all the members that it reads have posted theirs.
 */
@SuppressWarnings("NullAway.Init") // begin() sets the step's state.
public final class GroupRun {
    private static final int NOBODY = Channel.NOBODY;

    /** The call that a step belongs to. Ranks are those of the communicator. */
    public interface Owner {
        /** A copy from an arena that has closed does nothing, and what it leaves must not be posted. */
        boolean memoryAlive();

        void stepFailed(Failure cause);

        /** A rank's chunk has another label, signature or size than this rank's call. */
        void disagreed(int rank, int label, long signature, long sentBytes, long expectedBytes);
    }

    public final Operands data = new Operands();

    private final ControlBlock block;
    private final Messenger messenger;
    private final Context context;
    private final Reducers reducers;
    private final @Nullable Exchanges[] byChannel = new Exchanges[MemoryGroup.CHANNELS];

    private boolean running;
    private Owner owner;
    private Exchanges exchanges;
    private Channel channel;
    private Exchange exchange;
    private long posted;
    private long consumed;
    private long moves;

    /** The members before this one have posted the chunk to be consumed next. */
    private int arrived;

    /** Whose chunk and whose progress it last found missing; the latter perhaps in the channel of an earlier step. */
    private int awaitedPoster = NOBODY;

    private int awaitedReader = NOBODY;
    private Channel readersChannel;
    private long unreadChunk;
    private int scatter;

    public GroupRun(ControlBlock block, Messenger messenger, Context context, Reducers reducers) {
        this.block = block;
        this.messenger = messenger;
        this.context = context;
        this.reducers = reducers;
    }

    /** Begins a step, for which {@link #data} has been filled in. Here and below, storing a reference costs more than comparing it. */
    @SuppressWarnings("ReferenceEquality")
    public void begin(GroupStep step, Owner caller) {
        Exchanges found = byChannel[step.group().channel()];
        if (found == null) {
            found = new Exchanges(block.open(step.group(), step.me()), data, messenger, reducers);
            byChannel[step.group().channel()] = found;
        }
        if (!found.equals(exchanges)) {
            exchanges = found;
            channel = found.channel;
        }
        if (!caller.equals(owner)) owner = caller;
        if (data.step != step) data.step = step;
        data.longestBytes = step.longest() * data.unitBytes;
        running = true;
        enter(step.longest() == GroupStep.UNKNOWN ? found.ofCounts() : found.ofData());
    }

    /** The short form of a step that it has carried out before, which {@linkplain ShortStep#fits fits} that. */
    public ShortStep shorten(GroupStep step, long signature, int bytes, ElementType type, @Nullable Reducer reducer) {
        Channel its = Objects.requireNonNull(byChannel[step.group().channel()]).channel;
        return new ShortStep(its, step, signature, bytes, type, reducer, reducers);
    }

    public boolean isRunning() {
        return running;
    }

    /** Posts or consumes one chunk, or tells the owner why it never will. Returns false if it has to wait. */
    public boolean move() {
        awaitedPoster = NOBODY;
        awaitedReader = NOBODY;
        return (posted < exchange.postable(consumed) && post())
                || (consumed < posted ? consume() : exchange instanceof DirectExchange direct && work(direct));
    }

    /** As {@link #move}, but it touches only the first {@code bytes} of each of its blocks, or of its vector. */
    public boolean moveWithin(long bytes) {
        awaitedPoster = NOBODY;
        awaitedReader = NOBODY;
        return (posted < exchange.postable(consumed) && exchange.reach(posted + 1) <= bytes && post())
                || (consumed < posted && exchange.reach(consumed + 1) <= bytes && consume());
    }

    /** How many of the first bytes of each block of the running step's output are written. */
    public long bytesDone() {
        return exchange.written(consumed);
    }

    /** Ends the step. If that is before its time, the communicator can take no further one. */
    public void stop() {
        if (running && exchange instanceof DirectExchange direct) direct.withdraw();
        running = false;
        awaitedPoster = NOBODY;
        awaitedReader = NOBODY;
        data.forgetMemory();
    }

    /** Asks for a wake-up from those that the last {@link #move} waited for. Returns false if one has moved since. */
    public boolean arm() {
        if (awaitedReader != NOBODY) {
            readersChannel.awaitMoveOf(awaitedReader);
            if (readersChannel.isDoneWith(awaitedReader, unreadChunk)) return false;
        }
        if (awaitedPoster == NOBODY) return true;
        int poster = someMissingPoster();
        channel.awaitMoveOf(poster);
        return !channel.hasPosted(poster, channel.nextChunk + consumed);
    }

    /** Grows with every move. */
    public long progress() {
        return moves;
    }

    /** The ranks of the communicator that the running step waits for. */
    public List<Integer> awaited() {
        List<Integer> ranks = new ArrayList<>();
        if (awaitedReader != NOBODY) ranks.add(readersChannel.group.rank(awaitedReader));
        for (int member = 0; awaitedPoster != NOBODY && member < exchange.size; member++) {
            if (isMissing(member)) ranks.add(channel.group.rank(member));
        }
        return ranks;
    }

    private void enter(Exchange next) {
        if (!next.equals(exchange)) exchange = next;
        next.prepare(exchanges.chunkBytes);
        // A ShortStep may have posted the first.
        posted = next.posts ? Math.max(0, channel.lastPosted() + 1 - channel.nextChunk) : next.chunks;
        consumed = 0;
        arrived = 0;
    }

    private boolean post() {
        long chunk = channel.nextChunk + posted;
        if (!isRead(channel, chunk - Channel.CELLS)) return failIfAnyReaderIsGone();
        int bufferOffset = 0;
        if (exchange.inline) {
            exchange.fill(posted, channel.inline(channel.self, chunk));
        } else {
            ChunkBuffer buffer = block.nextBuffer();
            if (buffer.channel != null && !isRead(buffer.channel, buffer.chunk)) return failIfAnyReaderIsGone();
            bufferOffset = buffer.offset;
            exchange.fill(posted, block.segment.address + bufferOffset);
            if (owner.memoryAlive()) block.filled(buffer, channel, chunk);
        }
        if (!owner.memoryAlive()) {
            owner.stepFailed(Failure.MEMORY_CLOSED);
            return true;
        }
        channel.post(chunk, data.signature, data.label, bufferOffset);
        posted++;
        moves++;
        return true;
    }

    private boolean consume() {
        long chunk = channel.nextChunk + consumed;
        for (; arrived < exchange.size; arrived++) {
            if (!exchange.reads(arrived)) continue;
            if (!channel.hasPosted(arrived, chunk)) {
                awaitedPoster = arrived;
                return context.hasDepartures() && failIfAnyPosterIsGone();
            }
            if (consumed == 0 && !agrees(arrived, chunk)) return true;
        }
        arrived = 0;
        exchange.consume(consumed++, chunk);
        channel.finishWith(chunk);
        moves++;
        if (consumed == exchange.chunks) leave();
        return true;
    }

    /** A member that has withdrawn has failed the call or left the job, and the news of that is on its way. */
    private boolean work(DirectExchange direct) {
        if (!direct.work()) return direct.absentee != NOBODY && failIfGone(channel, direct.absentee);
        moves++;
        return true;
    }

    private void leave() {
        channel.nextChunk += exchange.chunks;
        if (exchange instanceof DirectExchange direct && direct.wasDeclined()) {
            enter(exchanges.staged());
        } else if (!(exchange instanceof CountExchange counts)) {
            stop();
        } else if (counts.dissenter == NOBODY) {
            enter(exchanges.ofData());
        } else {
            long expectedBytes = data.step.unitsFrom(counts.dissenter) * data.unitBytes;
            owner.disagreed(
                    channel.group.rank(counts.dissenter),
                    data.label,
                    data.signature,
                    counts.dissentersBytes,
                    expectedBytes);
        }
    }

    private boolean isRead(Channel which, long chunk) {
        awaitedReader = which.laggard(chunk);
        if (awaitedReader == NOBODY) return true;
        readersChannel = which;
        unreadChunk = chunk;
        return false;
    }

    private boolean isMissing(int member) {
        return exchange.reads(member) && !channel.hasPosted(member, channel.nextChunk + consumed);
    }

    /** Sleeping on the first would mean a wake-up for every member, if they come in order. */
    private int someMissingPoster() {
        scatter = scatter * 1_664_525 + 1_013_904_223;
        for (int i = 0, start = (scatter >>> 8) % exchange.size; i < exchange.size; i++) {
            int member = (start + i) % exchange.size;
            if (isMissing(member)) return member;
        }
        return awaitedPoster;
    }

    private boolean agrees(int member, long chunk) {
        int label = channel.label(member, chunk);
        long signature = channel.signature(member, chunk);
        if (label == data.label && signature == data.signature) return true;
        owner.disagreed(channel.group.rank(member), label, signature, 0, 0);
        return false;
    }

    private boolean failIfAnyPosterIsGone() {
        for (int member = arrived; member < exchange.size; member++) {
            if (isMissing(member) && failIfGone(channel, member)) return true;
        }
        return false;
    }

    private boolean failIfAnyReaderIsGone() {
        for (int member = 0; context.hasDepartures() && member < readersChannel.group.size(); member++) {
            boolean lags = member != readersChannel.self && !readersChannel.isDoneWith(member, unreadChunk);
            if (lags && failIfGone(readersChannel, member)) return true;
        }
        return false;
    }

    /** A member's end is known only after all that it posted, so what is missing then will never come. */
    private boolean failIfGone(Channel where, int member) {
        Failure departure = messenger.departureOf(context.rankOf(where.group.rank(member)));
        if (departure != null) owner.stepFailed(departure);
        return departure != null;
    }
}
