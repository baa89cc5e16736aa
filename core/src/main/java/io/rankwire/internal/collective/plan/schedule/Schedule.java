package io.rankwire.internal.collective.plan.schedule;

import java.util.List;

/**
 * What one rank does for one collective call.
 *
 * <p>The steps of a round are issued in order: a local step runs to its end, and a transfer is only started. The next
 * round begins when all have finished. So no step may read what an earlier transfer of its round writes, or write what
 * one reads or writes. Messages between two ranks match in the order issued.
 *
 * <p>A group step counts as a transfer. Those of a round run one after the other, beside its messages, so the members of a
 * group must list its steps in the same order.
 *
 * @param scratchUnits the size of {@link Place.Buffer#SCRATCH}, whose contents start undefined
 */
public record Schedule(List<List<Step>> rounds, long scratchUnits) {}
