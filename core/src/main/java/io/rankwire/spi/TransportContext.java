package io.rankwire.spi;

import java.util.Map;

/** What a transport knows of its rank and job. Experimental. */
public interface TransportContext {
    /** {@return this rank} */
    int rank();

    /** {@return the number of ranks in the job} */
    int size();

    /**
     * Tells which ranks share a host.
     *
     * @param rank any rank
     * @return its host, numbered from 0
     */
    int hostOf(int rank);

    /** {@return whether all hosts are this machine, so that nothing may listen or dial beyond loopback} */
    boolean singleMachine();

    /** {@return whether this host's ranks outnumber its cores, so that a peer is usually not running} */
    boolean oversubscribed();

    /** {@return the key that a peer must prove to know before its frames are delivered} */
    byte[] secret();

    /** {@return the settings that were given, by variable name} */
    Map<String, String> settings();

    /** {@return the job's clock, in nanoseconds} */
    long nanoTime();

    /** Makes the library call {@link Transport#poll} soon. Any thread may call it, at any time. */
    void wake();
}
