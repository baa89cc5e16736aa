package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Call} that can be filled in again, so that looking up its plan allocates nothing. */
public final class CallKey {
    public Collective collective = Collective.BARRIER;
    public long count;
    public int unitBytes;
    public int root;
    public boolean commutative;
    public boolean inPlace;
    public boolean uneven;
    public @Nullable Partition inputBlocks;
    public @Nullable Partition outputBlocks;

    /** Whether it is the library's own call, to which a forced algorithm does not apply. */
    public boolean internal;

    Call toCall() {
        return new Call(collective, count, unitBytes, root, commutative, inPlace, uneven, inputBlocks, outputBlocks);
    }

    CallKey copy() {
        var copy = new CallKey();
        copy.collective = collective;
        copy.count = count;
        copy.unitBytes = unitBytes;
        copy.root = root;
        copy.commutative = commutative;
        copy.inPlace = inPlace;
        copy.uneven = uneven;
        copy.inputBlocks = inputBlocks;
        copy.outputBlocks = outputBlocks;
        copy.internal = internal;
        return copy;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CallKey that
                && collective == that.collective
                && count == that.count
                && unitBytes == that.unitBytes
                && root == that.root
                && commutative == that.commutative
                && inPlace == that.inPlace
                && internal == that.internal
                && uneven == that.uneven
                && Objects.equals(inputBlocks, that.inputBlocks)
                && Objects.equals(outputBlocks, that.outputBlocks);
    }

    @Override
    public int hashCode() {
        int hash = ((Long.hashCode(count) * 31 + unitBytes) * 1021 + root) * 13 + collective.ordinal();
        return uneven ? hash + 31 * Objects.hashCode(inputBlocks) + Objects.hashCode(outputBlocks) : hash;
    }
}
