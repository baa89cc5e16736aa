package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.plan.select.Offload;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.reduce.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's access to switches that reduce. */
public interface Switches {
    /** A member's part in one reduction. */
    interface Ticket {
        /** Null until it has arrived, which wakes the engine. */
        byte @Nullable [] result();

        /** Why no result will come, or null. */
        @Nullable
        String error();

        /** The members that have not yet contributed. */
        List<Integer> awaited();
    }

    /**
     * Names one call in the whole job, and says what it does.
     *
     * @param ranks the members' ranks in the job
     * @param contextId the first member's id for the communicator, which it never uses for another
     * @param signature keeps calls apart that differ only before and after the switches, as a sum and an average do
     * @param operator null for a barrier
     */
    record Reduction(
            List<Integer> ranks,
            int contextId,
            int sequence,
            long signature,
            @Nullable Operator operator,
            ElementType type,
            int bytes) {}

    Offload offload();

    boolean supports(Operator operator, ElementType type);

    /** Takes the array over. Members whose reductions differ never meet. */
    Ticket contribute(Reduction reduction, int member, byte[] vector);
}
