package io.rankwire.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RosterTest {
    @ParameterizedTest
    @CsvSource({"8, 2, 2, true", "4, 2, 1, true", "2, 2, 1, true", "4, 8, 4, false"})
    void hostsOfOneMachineDivideItsCores(int ranksPerHost, String cores, int share, boolean oversubscribed)
            throws Exception {
        Settings settings = Settings.defaults().with(JobSettings.HOST_CORES, cores);
        List<Callable<Roster>> ranks = ThreadBootstrap.group(8, (_, _) -> {}).stream()
                .<Callable<Roster>>map(
                        rank -> () -> new Roster(HostedJob.posing(rank, ranksPerHost), settings, false, ""))
                .toList();
        try (var threads = Executors.newCachedThreadPool()) {
            for (Future<Roster> roster : threads.invokeAll(ranks)) {
                assertThat(roster.get().cores).isEqualTo(share);
                assertThat(roster.get().oversubscribed).isEqualTo(oversubscribed);
            }
        }
    }
}
