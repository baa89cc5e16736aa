package io.rankwire.testkit;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests as a user's build would. */
final class Outcomes {
    private Outcomes() {}

    /** The result of each test, and of each container that failed, by display name. A failure hides its namesakes. */
    static Map<String, TestExecutionResult> of(DiscoverySelector tests) {
        Map<String, TestExecutionResult> results = new LinkedHashMap<>();
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(tests)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .build();
        LauncherFactory.create().execute(request, new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (!test.isTest() && result.getThrowable().isEmpty()) return;
                results.merge(
                        test.getDisplayName(),
                        result,
                        (one, other) -> one.getThrowable().isPresent() ? one : other);
            }
        });
        return results;
    }
}
