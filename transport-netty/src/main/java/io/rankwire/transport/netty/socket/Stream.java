package io.rankwire.transport.netty.socket;

import java.io.IOException;

/** One end of a connection, read and written by native address. No call blocks. */
public interface Stream {
    /** From {@link #read}: the other end has closed. */
    int END = -1;

    /** What the kernel knows of the other end's. */
    enum Health {
        /** Or the system does not tell. */
        ANSWERING,
        /** It has left packets unanswered for some seconds. */
        SILENT,
        /** It has done so for the host time-out. */
        CUT_OFF
    }

    /** Names what runs when the stream is ready for what it waits for, or has failed. */
    void onReady(Runnable handler);

    /** Advances the set-up, and returns whether bytes can flow. */
    boolean establish() throws IOException;

    /** Whether the other end's kernel has answered. */
    boolean isConnected();

    /** Returns how many bytes it read, which may be 0, or {@link #END}. */
    int read(long address, int bytes) throws IOException;

    /** Writes as much of two ranges as there is room for, and returns how much. Either may be empty. */
    int write(long first, int firstBytes, long second, int secondBytes) throws IOException;

    /** Says whether room to write counts as being ready. Input always does. */
    void awaitRoom(boolean wanted) throws IOException;

    /** Passes on what earlier writes left in this process, and returns whether nothing is left. */
    default boolean flush() throws IOException {
        return true;
    }

    /** Whether {@link #read} has more to give that the kernel no longer knows of. */
    default boolean hasInput() {
        return false;
    }

    /** The bytes that the other end's kernel has not acknowledged, or -1 if the system does not tell. */
    default int unacknowledged() {
        return -1;
    }

    /** Ask it regularly. */
    default Health health(long nowNs) {
        return Health.ANSWERING;
    }

    void close();
}
