package io.rankwire.internal.job;

import io.rankwire.Rankwire;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.threads.ThreadFabric;
import io.rankwire.spi.TransportProvider;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A job of threads that pose as several hosts, so that hierarchical algorithms run. */
public final class HostedJob {
    private HostedJob() {}

    public static void run(int ranks, int ranksPerHost, Map<String, String> values, Rankwire.Body body) {
        Settings settings = Settings.defaults().withAll(values);
        try (var fabric = new ThreadFabric(ranks);
                var threads = Executors.newCachedThreadPool()) {
            List<Future<?>> results = new ArrayList<>();
            for (ThreadBootstrap real : ThreadBootstrap.group(ranks, (_, _) -> {})) {
                Bootstrap posing = posing(real, ranksPerHost);
                results.add(threads.submit(() -> {
                    try (var job = new RankJob(posing, settings, List.of(fabric), true, null)) {
                        body.run(job.world());
                    }
                    return null;
                }));
            }
            List<Throwable> failures = new ArrayList<>();
            for (Future<?> result : results) {
                try {
                    result.get();
                } catch (ExecutionException | InterruptedException e) {
                    failures.add(e);
                }
            }
            if (!failures.isEmpty()) throw new AssertionError(failures.toString(), failures.getFirst());
        }
    }

    static Bootstrap posing(Bootstrap real, int ranksPerHost) {
        return (Bootstrap) Proxy.newProxyInstance(
                Bootstrap.class.getClassLoader(),
                new Class<?>[] {Bootstrap.class},
                (_, method, arguments) -> method.getName().equals("hostName")
                        ? "host" + real.rank() / ranksPerHost
                        : method.invoke(real, arguments));
    }

    /** Joins one rank on a clock of the test's. */
    public static RankJob join(
            Bootstrap bootstrap, Settings settings, List<TransportProvider> transports, Scheduler clock) {
        return new RankJob(bootstrap, settings, transports, true, clock);
    }
}
