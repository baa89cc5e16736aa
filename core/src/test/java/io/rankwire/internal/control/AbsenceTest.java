package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Absence.Verdict;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AbsenceTest {
    private static final long TICK_NS = 200_000_000;

    @Test
    void aPauseOfTheCoordinatorDoesNotCountAgainstARank() {
        try (var absence = new Absence(null, true, Duration.ofSeconds(30))) {
            long resumedNs = System.nanoTime() + Duration.ofMinutes(1).toNanos();
            for (int tick = 0; tick < 5; tick++)
                assertThat(absence.look(resumedNs + tick * TICK_NS)).isEqualTo(Verdict.NONE);

            Verdict last = Verdict.NONE;
            for (int tick = 5; tick * TICK_NS <= Absence.GRACE_NS; tick++)
                last = absence.look(resumedNs + tick * TICK_NS);
            assertThat(last).isEqualTo(Verdict.DEAD);
        }
    }
}
