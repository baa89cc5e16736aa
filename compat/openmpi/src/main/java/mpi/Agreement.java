package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;
import java.util.function.Supplier;

/** Lets all ranks of a collective call fail alike. */
final class Agreement {
    private Agreement() {}

    /** Does this rank's part and waits for the others'. If any has thrown, all throw with the class of the lowest's error. */
    static <T> T on(Communicator ranks, Supplier<T> part) {
        T result = null;
        RuntimeException failure = null;
        try {
            result = part.get();
        } catch (RuntimeException e) {
            failure = e;
        }
        int culprit = ranks.allReduce(failure == null ? ranks.size() : ranks.rank(), Op.MIN);
        if (culprit == ranks.size()) return requireNonNull(result);
        String[] told = ranks.bcast(failure == null ? null : Fault.describe(failure), Codec.STRING, culprit)
                .split(": ", 2);
        if (failure != null) throw failure;
        throw ErrorClass.valueOf(told[0].substring("MPI_ERR_".length())).fault("on rank " + culprit + ", " + told[1]);
    }

    static void onAction(Communicator ranks, Runnable part) {
        var _ = on(ranks, () -> {
            part.run();
            return true;
        });
    }

    static void onValue(Communicator ranks, long value, String what) {
        long[] greatest = {value, ~value};
        ranks.allReduce(Span.of(greatest), Op.MAX);
        ErrorClass.NOT_SAME.require(greatest[0] == ~greatest[1], "every rank must pass the same " + what);
    }
}
