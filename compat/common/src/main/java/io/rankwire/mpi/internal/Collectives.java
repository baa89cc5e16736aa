package io.rankwire.mpi.internal;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** MPI's collectives. A null in place of this rank's own data is {@code MPI_IN_PLACE}. */
public sealed interface Collectives permits WithinGroup, BetweenGroups {
    Pending barrier();

    Pending bcast(Items data, int root);

    Pending gather(@Nullable Items mine, Parts all, int root);

    Pending scatter(Parts all, @Nullable Items mine, int root);

    Pending allGather(@Nullable Items mine, Parts all);

    Pending allToAll(Parts input, Parts output);

    Pending reduce(@Nullable Items input, Items output, Operator operator, int root);

    Pending allReduce(@Nullable Items input, Items output, Operator operator);

    /** The counts of the items are not used: {@code counts} gives each rank's of the result. */
    Pending reduceScatter(@Nullable Items input, Items output, IntUnaryOperator counts, Operator operator);

    Pending scan(@Nullable Items input, Items output, Operator operator, boolean inclusive);

    static IntUnaryOperator counts(int[] counts) {
        return rank -> Parts.at(counts, rank);
    }

    static int checkRoot(int root, int size) {
        if (root < 0 || root >= size)
            throw ErrorClass.ROOT.fault("the root is " + root + "; it must be from 0 to " + (size - 1));
        return root;
    }
}
