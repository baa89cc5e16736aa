package io.rankwire.internal.collective;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.spi.Transport;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a communicator's direct calls on its {@link Board}, one after the other. Each member copies its data to shared
 * memory once, and all others read it there.
 *
 * <p>A rank has one set of bulk slots. If another communicator holds it, waiting could deadlock, so the rank says so in
 * its first sheet and all members run the call's schedule instead, which gives the same bits. It does the same if
 * messages would copy its memory once where sheets copy it twice.
 */
@SuppressWarnings("NullAway.Init") // begin() sets the call and its exchange.
final class DirectPath implements Task {
    private static final int NOBODY = -1;

    private final Collectives collectives;
    private final Agenda agenda;
    private final Messenger messenger;
    private final Board board;
    private final int self;
    private final int size;
    private final Exchanges exchanges;
    private final ArrayDeque<Invocation> queue = new ArrayDeque<>();
    private boolean polled;

    private boolean running;
    private Invocation call;
    private Exchange exchange;

    /** The number of the running call's first sheet, or else of the next call's. */
    private long firstSheet;

    private long posted;
    private long consumed;
    private boolean busy;

    /** The members before this one have posted the sheet to be consumed next. */
    private int arrived;

    /** Whose sheet and whose progress it last found missing; the latter perhaps on another communicator's board. */
    private int awaitedPoster = NOBODY;

    private int awaitedReader = NOBODY;
    private Board readerBoard;
    private int scatter;

    DirectPath(Collectives collectives, Board board) {
        this.collectives = collectives;
        this.agenda = collectives.agenda;
        this.messenger = collectives.messenger;
        this.board = board;
        this.readerBoard = board;
        this.self = collectives.self;
        this.size = collectives.context.size();
        this.exchanges = new Exchanges(board, self, size, messenger, collectives.reducers);
        this.firstSheet = board.firstSheet();
    }

    void start(Invocation invocation) {
        if (running || !queue.isEmpty()) queue.add(invocation);
        else begin(invocation);
        advance();
    }

    void onFailure() {
        board.failed = true;
    }

    /** After a failure the members' sheet numbers may differ, and then the board is never used again. */
    void close() {
        if (!board.failed) board.boards.retire(board, firstSheet);
    }

    @Override
    public int advance() {
        int work = 0;
        while (running || !queue.isEmpty()) {
            if (!running) begin(queue.remove());
            if (running && !step()) break;
            work++;
            // A long call gives the transports their turn.
            if (work >= 2 * Board.CELLS) break;
        }
        boolean unfinished = running || !queue.isEmpty();
        if (unfinished && !polled) agenda.keepPolling(this);
        if (!unfinished && polled) agenda.stopPolling(this);
        polled = unfinished;
        return work;
    }

    @Override
    public long arm() {
        int poster = awaitedPoster == NOBODY ? NOBODY : someMissingPoster();
        int reader = awaitedReader;
        if (poster != NOBODY) board.awaitMoveOf(poster);
        if (reader != NOBODY) readerBoard.awaitMoveOf(reader);
        boolean moved = (poster != NOBODY && board.hasPosted(poster, firstSheet + consumed))
                || advance() > 0
                || reader != awaitedReader
                || (poster == NOBODY && awaitedPoster != NOBODY);
        return moved ? 0 : Transport.UNTIL_WOKEN;
    }

    long progress() {
        return firstSheet + posted + consumed;
    }

    List<Integer> awaitedBy(Invocation invocation) {
        if (!running || !call.equals(invocation)) return List.of();
        return IntStream.range(0, size)
                .filter(member -> (member == awaitedReader && readerBoard.equals(board))
                        || (awaitedPoster != NOBODY
                                && exchange.reads(member)
                                && !board.hasPosted(member, firstSheet + consumed)))
                .boxed()
                .toList();
    }

    /** Sleeping on the first would mean a wake-up for every member, if they come in order. */
    private int someMissingPoster() {
        scatter = scatter * 1_664_525 + 1_013_904_223;
        for (int i = 0, start = (scatter >>> 8) % size; i < size; i++) {
            int member = (start + i) % size;
            if (exchange.reads(member) && !board.hasPosted(member, firstSheet + consumed)) return member;
        }
        return awaitedPoster;
    }

    private void begin(Invocation invocation) {
        Exchange chosen = exchanges.prepare(invocation);
        if (chosen == null) {
            collectives.runWithoutBoard(invocation);
            return;
        }
        if (!invocation.equals(call)) call = invocation;
        if (!chosen.equals(exchange)) exchange = chosen;
        running = true;
        posted = chosen.posts() ? 0 : chosen.sheets;
        consumed = 0;
        arrived = 0;
        busy = false;
    }

    /** Posts or consumes one sheet, and returns whether it could. */
    private boolean step() {
        awaitedPoster = NOBODY;
        awaitedReader = NOBODY;
        if (call.failure() != null) {
            end();
            collectives.finish(call);
            return true;
        }
        if (call.frozen) return false;
        try {
            return (posted < exchange.postable(consumed) && !(busy && posted > 0) && post())
                    || (consumed < posted && consume());
        } catch (Throwable thrown) {
            collectives.operatorThrew(call, thrown);
            return true;
        }
    }

    private boolean post() {
        long sheet = firstSheet + posted;
        if (!isRead(board, sheet - Board.CELLS)) return call.failure() != null;
        if (posted == 0 && exchange.inBulk) {
            busy = messagesCopyOnce();
            if (!busy && !claimBulk()) return false;
        }
        if (!busy) exchange.fill(posted, board.payload(self, sheet, exchange.inBulk));
        if (call.memoryAlive()) {
            board.post(
                    sheet, call.signature, call.label, busy ? Board.BUSY : exchange.inBulk ? Board.BULK : Board.INLINE);
            posted++;
        } else {
            collectives.stepFailed(call, Failure.MEMORY_CLOSED);
        }
        return true;
    }

    private boolean messagesCopyOnce() {
        if (exchange.unsharedBytes() == 0 || call.output.address() == 0 || call.plan.forced()) return false;
        RemoteMemory memory = messenger.remoteMemoryOf(board.rankOf(self == 0 ? 1 : 0));
        return memory != null && exchange.unsharedBytes() >= memory.worthwhileBytes();
    }

    /** Takes the bulk slots or sets {@link #busy}, or returns false if they are sure to be free soon. */
    private boolean claimBulk() {
        Board holder = board.boards.bulkHolder;
        if (holder != null && !holder.equals(board)) {
            int reader = holder.laggard(holder.lastBulk);
            boolean alive = reader != NOBODY && messenger.departureOf(holder.rankOf(reader)) == null;
            if (!holder.usingBulk && holder.allReading && !holder.failed && alive && !isRead(holder, holder.lastBulk))
                return false;
            busy = holder.usingBulk || holder.laggard(holder.lastBulk) != NOBODY;
            if (busy) return true;
        }
        board.boards.bulkHolder = board;
        board.usingBulk = true;
        return true;
    }

    private boolean isRead(Board which, long sheet) {
        awaitedReader = which.laggard(sheet);
        if (awaitedReader == NOBODY) return true;
        readerBoard = which;
        for (int member = 0; which.equals(board) && collectives.context.hasDepartures() && member < size; member++) {
            if (member != self && !board.isDoneWith(member, sheet) && failIfGone(member)) break;
        }
        return false;
    }

    private boolean consume() {
        long sheet = firstSheet + consumed;
        for (; arrived < size; arrived++) {
            if (!exchange.reads(arrived)) continue;
            if (!board.hasPosted(arrived, sheet)) {
                awaitedPoster = arrived;
                return collectives.context.hasDepartures() && failIfAnyPosterIsGone(sheet);
            }
            if (consumed == 0 && !agrees(arrived, sheet)) return true;
        }
        arrived = 0;
        if (busy) {
            board.finishWith(firstSheet + exchange.sheets - 1);
            end();
            collectives.runWithoutBoard(call);
            return true;
        }
        exchange.consume(consumed++, sheet);
        board.finishWith(sheet);
        if (consumed == exchange.sheets) {
            end();
            collectives.finish(call);
        }
        return true;
    }

    private boolean failIfAnyPosterIsGone(long sheet) {
        for (int member = arrived; member < size; member++) {
            if (exchange.reads(member) && !board.hasPosted(member, sheet) && failIfGone(member)) return true;
        }
        return false;
    }

    private boolean agrees(int member, long sheet) {
        int label = board.label(member, sheet);
        long signature = board.signature(member, sheet);
        if (label != call.label || signature != call.signature) {
            collectives.disagreed(call, member, label, signature, 0, 0);
            return false;
        }
        busy |= board.form(member, sheet) == Board.BUSY;
        return true;
    }

    /** A member's end is known only after all that it posted, so what is missing then will never come. */
    private boolean failIfGone(int member) {
        Failure departure = messenger.departureOf(collectives.context.rankOf(member));
        if (departure != null) collectives.stepFailed(call, departure);
        return departure != null;
    }

    private void end() {
        running = false;
        firstSheet += exchange.sheets;
        if (board.usingBulk) {
            board.usingBulk = false;
            board.lastBulk = board.lastPosted();
            board.allReading = exchange.reads(self == 0 ? 1 : 0) && call.failure() == null;
        }
    }
}
