package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Reducer;
import org.jspecify.annotations.Nullable;

/** The memory and the operation of a communicator's running group step, which the executor fills in. Offsets are in bytes. */
@SuppressWarnings("NullAway.Init") // GroupRun.begin() sets the step.
public final class Operands {
    public Region input = Transfer.NO_MEMORY;
    public long inputOffset;
    public Region output = Transfer.NO_MEMORY;
    public long outputOffset;
    public int unitBytes;
    public ElementType type = ElementType.BYTE;
    public @Nullable Reducer reducer;

    /** Set if the step has all operands of an average, and should divide their sum. */
    public @Nullable Mean mean;

    /** What its chunks carry for the mismatch check. */
    public long signature;

    public int label;

    /**
     * Whether this member alone may work on its memory: while that is still on its way from a device, or with the program's own
     * operation, which could block or throw while it held the others' memory.
     */
    public boolean exclusive;

    GroupStep step;

    /** The longest block or vector of any member. */
    long longestBytes;

    /** Whether the other ranks of this JVM may work on the memory themselves. */
    boolean mayBeShown() {
        return !exclusive && mayBeShown(input) && mayBeShown(output);
    }

    /** Confined memory gets here only in a blocking call, so its owner cannot free it meanwhile. The library's own has no address where the step does not use it. */
    private static boolean mayBeShown(Region region) {
        return region instanceof RawRegion || (Regions.isPlain(region) && region.alive());
    }

    /** Lets go of the user's memory. */
    void forgetMemory() {
        input = Transfer.NO_MEMORY;
        output = Transfer.NO_MEMORY;
    }
}
