package io.rankwire;

import io.rankwire.internal.api.comm.RankWindow;
import java.util.Optional;

/**
 * Memory that each rank of a communicator opens to the others, which read and write it while its owner computes.
 *
 * <p>A target may be accessed only in an <em>epoch</em>: after a {@link #fence()}, between {@link #start} and {@link
 * #complete()}, or under a {@link #lock}. Otherwise the call throws {@link IllegalStateException}. A write has taken
 * effect once its epoch has ended, or after a {@link #flush}. The accumulating and swapping calls are atomic for each
 * element among themselves, and one thread's keep their order. Other accesses to one element in one epoch race.
 *
 * <p>Offsets count the window's elements. Spans must have its type, unless that is {@link DataType#BYTE}. A lost rank or
 * an interrupted blocking call fails the window on all ranks.
 */
public sealed interface Window extends AutoCloseable permits RankWindow {
    /**
     * Makes a window of new, zeroed memory, which the ranks of a host reach without messages. It is a collective.
     *
     * @param communicator the ranks
     * @param type the same on all
     * @param count of this rank's part
     * @return the window
     */
    static Window allocate(Communicator communicator, DataType type, long count) {
        return RankWindow.allocate(communicator, type, count);
    }

    /**
     * Makes a window of memory that you have. It is a collective.
     *
     * @param communicator the ranks
     * @param memory this rank's part, of the same type on all, and not in a confined arena
     * @return the window
     */
    static Window of(Communicator communicator, Span memory) {
        return RankWindow.of(communicator, memory);
    }

    /** {@return this rank's part} */
    Span local();

    /**
     * {@return the number of elements in a rank's part}
     *
     * @param rank any
     */
    long count(int rank);

    /**
     * {@return a rank's part for plain loads and stores, if it was allocated and that rank shares memory with this one}
     *
     * @param rank any
     */
    Optional<Span> shared(int rank);

    /**
     * Writes to a rank's part, and returns once the span may be changed.
     *
     * @param data what to write
     * @param target the rank
     * @param offset where
     */
    void put(Span data, int target, long offset);

    /**
     * Starts {@link #put}. It is done by the next flush, or the end of the epoch.
     *
     * @param data what to write
     * @param target the rank
     * @param offset where
     * @return the request
     */
    Request putAsync(Span data, int target, long offset);

    /**
     * Reads from a rank's part.
     *
     * @param data is filled
     * @param target the rank
     * @param offset from where
     */
    void get(Span data, int target, long offset);

    /**
     * Starts {@link #get}. It is done by the next flush, or the end of the epoch.
     *
     * @param data is filled
     * @param target the rank
     * @param offset from where
     * @return the request
     */
    Request getAsync(Span data, int target, long offset);

    /**
     * Combines values into a rank's part, and returns once the span may be changed.
     *
     * @param data the values
     * @param op any built-in one but {@link Op#AVERAGE}
     * @param target the rank
     * @param offset where
     */
    void accumulate(Span data, Op op, int target, long offset);

    /**
     * Does as {@link #accumulate}, and fetches what was there.
     *
     * @param data the values
     * @param previous gets the elements as they were
     * @param op any built-in one but {@link Op#AVERAGE}
     * @param target the rank
     * @param offset where
     */
    void getAndAccumulate(Span data, Span previous, Op op, int target, long offset);

    /**
     * Combines a value into one element of an {@code INT} or {@code LONG} window, as for a shared counter.
     *
     * @param value the operand
     * @param op any built-in one but {@link Op#AVERAGE}
     * @param target the rank
     * @param offset where
     * @return the element as it was
     */
    long getAndAccumulate(long value, Op op, int target, long offset);

    /**
     * Replaces elements atomically.
     *
     * @param data the new ones
     * @param previous gets the old ones
     * @param target the rank
     * @param offset where
     */
    void getAndSet(Span data, Span previous, int target, long offset);

    /**
     * Replaces one element if it has the expected bits.
     *
     * @param expected one element
     * @param replacement one element
     * @param previous gets the element as it was
     * @param target the rank
     * @param offset where
     */
    void compareAndSwap(Span expected, Span replacement, Span previous, int target, long offset);

    /**
     * Replaces one element of an {@code INT} or {@code LONG} window, if it has the expected value.
     *
     * @param expected the value that it must have
     * @param replacement the value that it then gets
     * @param target the rank
     * @param offset where
     * @return the element as it was
     */
    long compareAndSwap(long expected, long replacement, int target, long offset);

    /** Ends all ranks' accesses, and opens an epoch for every target until the next lock or start. It is a collective. */
    void fence();

    /**
     * Lets some ranks {@link #start} on this rank's part.
     *
     * @param origins the ranks
     * @return a request that is done once they have all called {@link #complete()}
     */
    Request post(Group origins);

    /**
     * Opens an epoch for some targets, once each has called {@link #post}.
     *
     * @param targets the ranks
     */
    void start(Group targets);

    /** Ends the epoch of {@link #start}. */
    void complete();

    /**
     * Opens an epoch in which no other rank has a lock on a target. Waiting ranks get it in turn.
     *
     * @param target the rank
     */
    void lock(int target);

    /**
     * Opens an epoch in which other ranks can have only shared locks on a target.
     *
     * @param target the rank
     */
    void lockShared(int target);

    /** Takes a shared lock on every rank. */
    void lockAll();

    /**
     * Ends the epoch of a lock.
     *
     * @param target the rank
     */
    void unlock(int target);

    /** Ends the epoch of {@link #lockAll()}. */
    void unlockAll();

    /**
     * Waits until this rank's accesses to a target have taken effect.
     *
     * @param target the rank
     */
    void flush(int target);

    /** Waits until all this rank's accesses have taken effect, and orders its plain loads and stores. */
    void flushAll();

    /** Lets go of this rank's locks, and waits until all ranks have closed the window. Closing again does nothing. */
    @Override
    void close();
}
