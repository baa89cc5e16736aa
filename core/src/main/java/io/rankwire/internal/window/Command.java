package io.rankwire.internal.window;

import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.reduce.Operator;

/**
 * What an origin asks of a target. It is one message:
 *
 * <pre>
 * 0 kind   1 operator   2 type   4 tag of the answer, or 0   8 offset   16 bytes   24 data, if the kind has any
 * </pre>
 *
 * @param operator of an {@link Kind#ACCUMULATE}
 * @param offset in the target's memory, in bytes
 */
public record Command(Kind kind, Operator operator, ElementType type, int answerTag, long offset, long bytes) {
    static final int TAG = Integer.MAX_VALUE;
    static final int HEADER_BYTES = 24;

    /** Answers take their tags from here up, in turn. */
    static final int FIRST_ANSWER_TAG = 1 << 29;

    /** Short enough to be sent eagerly. */
    static final int MAX_DATA_BYTES = 32 << 10;

    /** The updates answer with the bytes as they were, if they have a tag. */
    public enum Kind {
        ACCUMULATE,
        SET,
        /** Its data is the expected value, then the new one. */
        COMPARE_AND_SET,
        PUT,
        /** The data follows in a message with the {@link Command#dataTag}. */
        LONG_PUT,
        GET,
        /** Answers once all earlier commands have had their effect. */
        FLUSH,
        LOCK,
        LOCK_SHARED,
        UNLOCK,
        /** The lock was let go of in plain memory, and others wait for it. */
        NUDGE,
        /** Answers with the address and the key for the lane's device, or zeros. */
        EXPOSE
    }

    static Command of(Kind kind, int answerTag, long offset, long bytes) {
        return new Command(kind, Operator.SUM, ElementType.BYTE, answerTag, offset, bytes);
    }

    static Command read(long address) {
        int codes = Raw.getInt(address);
        return new Command(
                Kind.values()[codes & 255],
                Operator.values()[codes >> 8 & 255],
                ElementType.ofCode(codes >> 16),
                Raw.getInt(address + 4),
                Raw.getLong(address + 8),
                Raw.getLong(address + 16));
    }

    void write(long address) {
        Raw.putInt(address, kind.ordinal() | operator.ordinal() << 8 | type.code() << 16);
        Raw.putInt(address + 4, answerTag);
        Raw.putLong(address + 8, offset);
        Raw.putLong(address + 16, bytes);
    }

    /** Below all answers' tags, since the target may itself be waiting for an answer from the origin. */
    int dataTag() {
        return answerTag - FIRST_ANSWER_TAG;
    }

    long dataBytes() {
        return switch (kind) {
            case ACCUMULATE, SET, PUT -> bytes;
            case COMPARE_AND_SET -> 2 * bytes;
            default -> 0;
        };
    }
}
