package io.rankwire.internal.control.pmi;

import java.io.IOException;

/** The little of PMI and PMIx that joining needs. One thread uses it. */
public interface KeyValueStore {
    int rank();

    int size();

    /** Publishes a value of this rank's, which the others can get after the next fence. */
    void put(String key, String value) throws IOException;

    /** Waits for all ranks. */
    void fence() throws IOException;

    String get(int rank, String key) throws IOException;

    /** Takes leave of the launcher. */
    void finish() throws IOException;
}
