package io.rankwire;

import io.rankwire.internal.api.request.Repetition;
import java.util.function.Supplier;

/**
 * An asynchronous call that is made many times on the same spans. It is for one thread at a time.
 *
 * {@snippet :
 * Persistent sum = Persistent.of(() -> world.allReduceAsync(gradient, Op.SUM));
 * for (int step = 0; step < steps; step++) sum.start().await();
 * }
 */
public sealed interface Persistent permits Repetition {
    /**
     * Describes the call, and starts nothing.
     *
     * @param call makes one asynchronous call, the same whenever it is run, and returns its request. The first start runs
     *     it. Later ones reuse the checked arguments and the request, unless that was made a future. A send of a
     *     value with a codec is run at each start, and so sends the value as it is then.
     * @return the repeatable call
     */
    static Persistent of(Supplier<? extends Request> call) {
        return new Repetition(call);
    }

    /**
     * Starts the call, with what its spans hold now.
     *
     * @return the request, which is valid until the next start
     * @throws IllegalStateException if the last run is not done
     */
    Request start();
}
