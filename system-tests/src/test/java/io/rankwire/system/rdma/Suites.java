package io.rankwire.system.rdma;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs test classes where there is no Maven, and prints how many tests of each passed. */
final class Suites {
    private Suites() {}

    public static void main(String[] classes) {
        long failures = 0;
        for (String name : classes) {
            var listener = new SummaryGeneratingListener();
            var request = LauncherDiscoveryRequestBuilder.request()
                    .selectors(DiscoverySelectors.selectClass(name))
                    .filters(EngineFilter.includeEngines("junit-jupiter"))
                    .configurationParameter("junit.jupiter.execution.timeout.default", "120 s");
            LauncherFactory.create().execute(request.build(), listener);
            var summary = listener.getSummary();
            summary.printFailuresTo(new PrintWriter(System.out, true, StandardCharsets.UTF_8), 8);
            System.out.println(
                    name + " passed " + summary.getTestsSucceededCount() + " of " + summary.getTestsFoundCount());
            failures += summary.getTotalFailureCount();
        }
        System.exit(failures == 0 ? 0 : 1);
    }
}
