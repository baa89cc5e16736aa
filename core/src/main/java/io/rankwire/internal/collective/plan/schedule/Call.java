package io.rankwire.internal.collective.plan.schedule;

import org.jspecify.annotations.Nullable;

/**
 * One rank's view of a collective call, without its data. All counts are in <em>units</em>: an element, or the run of
 * elements that a reduction treats as one value.
 *
 * <pre>
 *                          INPUT                   OUTPUT                  in place
 * barrier                  -                       -                       -
 * bcast                    -                       count, the root's data  always
 * reduce                   count                   count, on the root      INPUT is OUTPUT
 * allReduce, scans         count                   count                   INPUT is OUTPUT
 * gather                   one block               all blocks, on the root INPUT is the root's block of OUTPUT
 * scatter                  all blocks, on the root one block               OUTPUT is the root's block of INPUT
 * allGather                one block               all blocks              INPUT is this rank's block of OUTPUT
 * reduceScatter            all blocks              one block               OUTPUT is this rank's block of INPUT
 * allToAll                 all blocks              all blocks              INPUT is OUTPUT, with the same blocks
 * </pre>
 *
 * A schedule never writes to INPUT. An exclusive scan leaves rank 0's OUTPUT alone.
 *
 * @param count the whole vector for bcast, reduce, allReduce and the scans; otherwise one block, or with {@code uneven}
 *     this rank's own block (0 for allToAll)
 * @param root 0 where there is none
 * @param inPlace known to this rank alone, so it must change neither the choice of algorithm nor the messages
 * @param uneven whether blocks have per-rank counts. All ranks of an allGather or reduceScatter know all counts, though
 *     their offsets may differ. Only the root of a gather or scatter does, and nobody in an allToAll.
 * @param inputBlocks how INPUT is divided, if it holds all blocks and they are uneven
 * @param outputBlocks how OUTPUT is divided, likewise
 */
public record Call(
        Collective collective,
        long count,
        int unitBytes,
        int root,
        boolean commutative,
        boolean inPlace,
        boolean uneven,
        @Nullable Partition inputBlocks,
        @Nullable Partition outputBlocks) {}
