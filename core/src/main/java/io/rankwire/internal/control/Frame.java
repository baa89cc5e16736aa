package io.rankwire.internal.control;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One message between a rank, an agent and the rendezvous.
 *
 * <pre>
 * 0     1      5       9            13
 * kind  rank   value   body bytes   body...      integers are big-endian
 * </pre>
 *
 * @param rank whom the message is from or about
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are passed on, never compared.
public record Frame(Kind kind, int rank, int value, byte[] body) {
    public static final int MAX_BODY_BYTES = 256 << 20;

    /** The version of everything that ranks, agents and the rendezvous say to each other. */
    public static final int VERSION = 5;

    static final int HEADER_BYTES = 13;

    /** The order is part of the format: add at the end. */
    public enum Kind {
        /** From a rank, first. Value: the job's size. Body: the name of its link, its process and its host, a line each, or an agent's build. */
        HELLO,
        /** From a rank: its contribution to an exchange. */
        PUT,
        /** From a rank. Value: the rank whose end failed it. */
        BLAME,
        /** From a rank: the stack trace that ended its main method. Value: its exit status. */
        FAILED,
        /** From a rank, and passed on to all. Value: the exit status. Body: the reason. */
        ABORT,
        /** From a rank. See {@link Ends#closed}. To it: the last frame. Among {@link Ends}: its decisions alone. */
        CLOSED,
        /** To all ranks: those of them whose snapshot is wanted. From one: that, with the request's value. */
        STATUS,
        /** To all ranks: every contribution, as a packed {@link Table}. */
        GATHERED,
        /** Among {@link Ends}. Body: the cause. */
        DIED,
        /** To a rank: why it cannot join. */
        REFUSED,
        /** To an agent: a piece of a file, as {@link Fields}. */
        FILE,
        /** To an agent: what to start. */
        START,
        /** From an agent: its ranks are started. To it, first: this link brings the output and exits of a JVM's ranks. */
        READY,
        /** From an agent: why it cannot go on. */
        BROKEN,
        /** From an agent: a rank's output. Value: 1 or 2, as the file descriptor. */
        OUTPUT,
        /** To an agent: input for rank 0, empty at its end. From it: rank 0 wants some, or more. */
        INPUT,
        /** From an agent. Value: the rank's exit status. Body: what it printed if it never got to its main method. */
        EXITED,
        /** To an agent: end the ranks. Value: 0 asks them, 1 kills them. */
        STOP,
        /** From an agent: something for the other host to acknowledge. */
        ALIVE,
        /** From a rank that has waited for long: the ranks that could end its wait. */
        STALLED,
        /** From {@code jrun status}, first: a request. To it: the report. */
        REPORT,
        /** From a rank: more of its timeline. */
        TRACE,
        /** From a rank: its totals so far. */
        TOTALS,
        /** To all ranks: those of them that must give up a wait, to break a cycle. */
        BREAK_CYCLE,
        /** Among {@link Ends}: a rank that may be alive is cut off. Body: the cause. */
        UNREACHABLE,
        /** From a coordinator, first: the rank is admitted. Body: the coordinator's join time-out in nanoseconds. */
        WELCOME,
        /** From a rank: its join time-out has passed during an exchange. Value: that time in seconds. */
        OVERDUE,
        /** Between {@code jrun} and an agent: a public key. All later frames are encrypted. */
        KEY,
        /** From an agent: its ranks' {@code PUT} frames, packed. */
        BATCH,
        /** To all ranks: the {@link Ends} since the last such frame. */
        ENDS,
        /** From an agent to its ranks: the file in which {@link HostShare} has put a frame. Value: that frame's kind. */
        SHARED,
        /** To an agent: the name of a signal for its ranks. */
        SIGNAL,
        /** From a rank on a new link, first, and back to it: see {@link Replay}. Value: 0 in an answer that knows no such link. */
        RESUME,
        /** From a coordinator: the job is under way, so this process must wait in its lobby. */
        LATE,
        /** Between a process and a {@link Lobby}. Value: the {@link Lobby.Word}. */
        LOBBY,
        /** From a process that came late: the job has taken it in. */
        ADMITTED,
        /** From a rank: the job was ended where {@code jrun} cannot see. Value: the exit status. Body: the cause. */
        ENDED,
        /** From a rank: a port and programs, as {@link Fields}, or nothing to cancel. To it: why they failed. Value: its number. */
        SPAWN
    }

    public static Frame of(Kind kind, int rank, int value) {
        return new Frame(kind, rank, value, new byte[0]);
    }

    public static Frame of(Kind kind, int rank, int value, String text) {
        return new Frame(kind, rank, value, text.getBytes(StandardCharsets.UTF_8));
    }

    public String text() {
        return new String(body, StandardCharsets.UTF_8);
    }

    public byte[] encode() {
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .put((byte) kind.ordinal())
                .putInt(rank)
                .putInt(value)
                .putInt(body.length)
                .put(body)
                .array();
    }

    /** The one frame that {@code stream} holds, or null if it is empty. */
    public static @Nullable Frame read(InputStream stream) throws IOException {
        return new FrameReader(stream).read();
    }
}
