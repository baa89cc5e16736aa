package io.rankwire.spi;

import java.util.List;
import java.util.Map;

/**
 * Makes one kind of transport, and is found by {@link java.util.ServiceLoader}. Experimental.
 *
 * <p>A job opens transports in order of {@link #preference()} until every pair of ranks has a lane. So a provider loads
 * nothing heavy before {@link #open} or {@link #describe}.
 */
public interface TransportProvider {
    /** {@return the name in {@code --transports}: lower case, without commas} */
    String name();

    /** {@return the nominal latency in nanoseconds; lower is opened first} */
    int preference();

    /** {@return whether a job under {@code --tls} may use it: it encrypts then, or never leaves the host} */
    boolean confidential();

    /**
     * A transport that is not {@link #confidential} joins machines only if the user names it or declines TLS, unless it
     * says so here.
     *
     * @return whether it runs on a cluster's own fabric, which the administrators isolate, and not over the hosts' IP
     */
    default boolean onFabric() {
        return false;
    }

    /**
     * Says what this host offers, for {@code jrun info}.
     *
     * @param settings the job's settings, by variable name
     * @return a line for each device or fact
     * @throws TransportUnavailableException with the reason and the remedy
     */
    List<String> describe(Map<String, String> settings) throws TransportUnavailableException;

    /**
     * Starts the transport for one rank.
     *
     * @param context the rank and its job
     * @return the transport, ready to give its address
     * @throws TransportUnavailableException with the reason and the remedy
     */
    Transport open(TransportContext context) throws TransportUnavailableException;
}
