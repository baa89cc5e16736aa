package io.rankwire.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * What a rank tells the others at a step of a collective call; and after an allReduce with {@link #MERGE}, what all have
 * told. It has one size, so that a rank which closes the file can leave its report without waiting.
 *
 * <pre>
 * word 0    the call in the upper half, and the rank     the greatest wins
 *      1    the complement of word 0                     likewise, which finds the least
 *      2-5  the call's own numbers                       the greatest of each
 *      6    the complement of a rank that has failed     the lowest rank wins, with the words below
 *      7    its kind of failure
 *      8    the bytes of its text
 *      9-   that text, as UTF-8
 * </pre>
 */
final class Report {
    private static final int CALL = 0;
    private static final int NOT_CALL = 1;
    private static final int NUMBERS = 2;
    private static final int CULPRIT = 6;
    private static final int KIND = 7;
    private static final int TEXT_BYTES = 8;
    private static final int TEXT = 9;
    private static final int WORDS = 128;
    private static final long NOBODY = Long.MIN_VALUE;

    static final Op MERGE = Op.of(DataType.LONG, WORDS, Report::merge).commutative();

    private final long[] words = new long[WORDS];

    /** Takes up to four numbers. */
    Report(FileCall call, int rank, long... numbers) {
        words[CALL] = (long) call.ordinal() << 32 | rank;
        words[NOT_CALL] = ~words[CALL];
        System.arraycopy(numbers, 0, words, NUMBERS, numbers.length);
        words[CULPRIT] = NOBODY;
    }

    void fail(int rank, Trouble trouble) {
        byte[] text = trouble.text().getBytes(UTF_8);
        int bytes = Math.min(text.length, (WORDS - TEXT) * Long.BYTES);
        words[CULPRIT] = ~rank;
        words[KIND] = trouble.kind().ordinal();
        words[TEXT_BYTES] = bytes;
        MemorySegment.copy(text, 0, MemorySegment.ofArray(words), JAVA_BYTE, TEXT * Long.BYTES, bytes);
    }

    Span span() {
        return Span.of(words);
    }

    long[] numbers() {
        return Arrays.copyOfRange(words, NUMBERS, CULPRIT);
    }

    /** The last or the first, in their declared order, of the calls that the ranks made. */
    FileCall call(boolean last) {
        return FileCall.values()[(int) (callWord(last) >>> 32)];
    }

    /** A rank that made {@link #call}. */
    int caller(boolean last) {
        return (int) callWord(last);
    }

    boolean hasFailure() {
        return words[CULPRIT] != NOBODY;
    }

    int culprit() {
        return (int) ~words[CULPRIT];
    }

    Trouble trouble() {
        MemorySegment text = MemorySegment.ofArray(words).asSlice(TEXT * Long.BYTES, words[TEXT_BYTES]);
        return new Trouble(Trouble.Kind.values()[(int) words[KIND]], new String(text.toArray(JAVA_BYTE), UTF_8));
    }

    private long callWord(boolean last) {
        return last ? words[CALL] : ~words[NOT_CALL];
    }

    private static void merge(MemorySegment left, MemorySegment right) {
        for (int word = 0; word < CULPRIT; word++) {
            long greatest = Math.max(left.getAtIndex(JAVA_LONG, word), right.getAtIndex(JAVA_LONG, word));
            right.setAtIndex(JAVA_LONG, word, greatest);
        }
        if (left.getAtIndex(JAVA_LONG, CULPRIT) > right.getAtIndex(JAVA_LONG, CULPRIT))
            right.asSlice(CULPRIT * Long.BYTES).copyFrom(left.asSlice(CULPRIT * Long.BYTES));
    }
}
