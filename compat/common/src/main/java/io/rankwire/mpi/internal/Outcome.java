package io.rankwire.mpi.internal;

/** What a status tells, in a dialect's numbers. */
public record Outcome(int source, int tag, long bytes, boolean cancelled) {}
