package io.rankwire.internal.job;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Fields;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Guest;
import io.rankwire.internal.control.Invitation;
import io.rankwire.internal.control.Lobby.Word;
import io.rankwire.internal.control.LobbyLine;
import io.rankwire.internal.progress.Scheduler;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Speaks to a {@link Lobby}, as a guest or as the rank that looks for guests. Thread-safe. */
final class LobbyVisitor {
    private static final long FIRST_POLL_NS = 50_000;
    private static final long LAST_POLL_NS = 10_000_000;

    /** A lobby that takes longer, as when its process is stopped, counts as empty this time. */
    private static final long ANSWER_NS = 2_000_000_000;

    private static final long RETRY_NS = 200_000_000;

    /** Who waits, and whether new processes will come for the vacant places. */
    record Sight(List<Guest> guests, boolean replacementsCome) {
        static final Sight NOTHING = new Sight(List.of(), false);
    }

    private final LobbyLine line;
    private final Scheduler scheduler;
    private final Runnable check;
    private int questions;

    LobbyVisitor(LobbyLine line, Scheduler scheduler) {
        this(line, scheduler, () -> {});
    }

    /** {@code check} runs while it waits, and ends the wait by throwing. */
    LobbyVisitor(LobbyLine line, Scheduler scheduler, Runnable check) {
        this.check = check;
        this.line = line;
        this.scheduler = scheduler;
    }

    synchronized Sight look(int[] vacantPlaces) {
        while (line.poll() != null) {} // Answers that came too late.
        ByteBuffer question =
                ByteBuffer.allocate(Integer.BYTES * (1 + vacantPlaces.length)).putInt(++questions);
        question.asIntBuffer().put(vacantPlaces);
        line.send(Word.LOOK.frame(question.array()));
        for (Frame answer = next(ANSWER_NS);
                answer != null && Word.of(answer) == Word.GUESTS;
                answer = next(ANSWER_NS)) {
            try {
                List<byte[]> fields = Fields.split(answer.body());
                ByteBuffer head = ByteBuffer.wrap(fields.getFirst());
                if (head.getInt() != questions) continue;
                List<Guest> guests = new ArrayList<>();
                for (byte[] field : fields.subList(1, fields.size())) guests.add(Guest.decode(field));
                return new Sight(guests, head.get() != 0);
            } catch (ProtocolException damaged) {
                throw new UncheckedIOException(damaged);
            }
        }
        return Sight.NOTHING;
    }

    void invite(Guest guest, Invitation invitation) {
        line.send(Word.INVITE.about(guest.id(), invitation.encode()));
    }

    void filled(int[] places) {
        ByteBuffer body = ByteBuffer.allocate(Integer.BYTES * places.length);
        body.asIntBuffer().put(places);
        line.send(Word.FILLED.frame(body.array()));
    }

    void refuse(Guest guest, String reason) {
        line.send(Word.REFUSE.about(guest.id(), reason.getBytes(StandardCharsets.UTF_8)));
    }

    /**
     * Waits as a guest, and returns null after the time-out or an interrupt.
     *
     * @param outageNs how long the lobby may be out of reach
     * @throws RankwireException if the guest is refused, or the lobby is gone, with a message that continues a sentence
     */
    synchronized @Nullable Invitation await(Guest self, long timeoutNs, long outageNs, long warnAfterNs) {
        long startNs = scheduler.nanoTime();
        long listedNs = startNs;
        boolean listed = false;
        line.send(Word.WAIT.frame(self.encode()));
        while (true) {
            Frame answer = next(Math.min(timeoutNs, warnAfterNs) - (scheduler.nanoTime() - startNs));
            if (answer == null
                    && (warnAfterNs >= timeoutNs || Thread.currentThread().isInterrupted())) return null;
            if (answer == null) {
                System.err.println("rankwire: warning: this process has waited for " + warnAfterNs / 1_000_000_000
                        + " s to be taken in by repair, grow or accept");
                warnAfterNs *= 2;
                continue;
            }
            ByteBuffer body = ByteBuffer.wrap(answer.body());
            switch (Word.of(answer)) {
                case LISTED -> listed = true;
                case INVITE -> {
                    if (body.getLong() == self.id()) return Invitation.decode(body);
                }
                case REFUSE ->
                    throw new RankwireException(
                            "it was refused: " + StandardCharsets.UTF_8.decode(body.position(Long.BYTES)));
                case BROKEN -> {
                    if (listed) listedNs = scheduler.nanoTime();
                    else if (scheduler.nanoTime() - listedNs >= outageNs)
                        throw new RankwireException("nothing answers at " + answer.text());
                    listed = false;
                    scheduler.park(RETRY_NS);
                    if (Thread.currentThread().isInterrupted()) return null;
                    if (scheduler.nanoTime() - startNs >= timeoutNs)
                        throw new RankwireException("nothing answers at " + answer.text());
                    line.send(Word.WAIT.frame(self.encode()));
                }
                default -> {}
            }
        }
    }

    /** Says that this process is now a rank of the job. */
    void admitted() {
        line.send(Frame.of(Kind.ADMITTED, -1, 0));
    }

    void close() {
        line.close();
    }

    private @Nullable Frame next(long timeoutNs) {
        long startNs = scheduler.nanoTime();
        for (long pauseNs = FIRST_POLL_NS; ; pauseNs = Math.min(2 * pauseNs, LAST_POLL_NS)) {
            Frame answer = line.poll();
            if (answer != null
                    || scheduler.nanoTime() - startNs >= timeoutNs
                    || Thread.currentThread().isInterrupted()) return answer;
            check.run();
            scheduler.park(pauseNs);
        }
    }
}
