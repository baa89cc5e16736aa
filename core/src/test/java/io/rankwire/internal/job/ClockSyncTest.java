package io.rankwire.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankwire.Rankwire;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ClockSyncTest {
    /** Time moves only when it is read, so no error can exceed all the readings there were. */
    @Test
    void clocksThatAreHoursApartGetOneOrigin() {
        var now = new AtomicLong();
        long hourNs = 3_600_000_000_000L;
        long[] origins = new long[7];
        Rankwire.run(origins.length, world -> {
            long aheadNs = world.rank() / 2 * hourNs;
            origins[world.rank()] = ClockSync.originNs(
                            world, () -> now.incrementAndGet() + aheadNs, rank -> rank / 2 == world.rank() / 2)
                    - aheadNs;
        });
        for (long origin : origins) assertThat(origin).isCloseTo(origins[0], within(now.get()));
        assertThat(origins[3]).isEqualTo(origins[2]);
    }
}
