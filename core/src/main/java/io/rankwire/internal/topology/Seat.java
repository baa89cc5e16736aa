package io.rankwire.internal.topology;

/**
 * Where one rank runs.
 *
 * @param hostCores the cores that all of the job's ranks on that host share
 * @param numaNode the node that the rank is confined to, or -1
 */
public record Seat(String host, int hostCores, int numaNode) {}
