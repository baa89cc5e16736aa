package io.rankwire.internal.collective.plan.schedule;

import java.util.List;

/**
 * What one rank does for one collective call.
 *
 * <p>The steps of a round are issued in order: a local step runs to its end, and a transfer is only started. The next
 * round begins when all have finished. So no step may read what an earlier transfer of its round writes, or write what
 * one reads or writes. Messages between two ranks match in the order issued.
 *
 * @param scratchUnits the size of {@link Place.Area#SCRATCH}, whose contents start undefined
 */
public record Schedule(List<List<Step>> rounds, long scratchUnits) {}
