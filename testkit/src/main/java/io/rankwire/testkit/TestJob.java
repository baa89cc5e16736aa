package io.rankwire.testkit;

import io.rankwire.Communicator;
import io.rankwire.RankwireException;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.job.ThreadJob;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Replaces JUnit's one call of a test method with a job of threads, each of which calls it. */
final class TestJob implements ParameterResolver, InvocationInterceptor {
    private final int ranks;
    private final int timeoutSeconds;

    private final boolean replace;
    private final Map<String, String> settings;

    TestJob(int ranks, RankTest test, Map<String, String> settings) {
        this.ranks = ranks;
        this.timeoutSeconds = test.timeoutSeconds();
        this.replace = test.replace();
        this.settings = settings;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Communicator.class
                && parameter
                        .getDeclaringExecutable()
                        .equals(context.getTestMethod().orElse(null));
    }

    /** Each rank puts in its own. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        var job = new FutureTask<>(
                () -> ThreadJob.runTest(ranks, settings, replace, world -> callAsRank(call, world)), true);
        Thread runner = Thread.ofPlatform().name("rank-test").daemon().start(job);
        String lateness = "";
        try {
            if (!runner.join(Duration.ofSeconds(timeoutSeconds))) lateness = "timed out after " + timeoutSeconds + " s";
        } catch (InterruptedException byJUnit) {
            lateness = "interrupted";
        }
        // An interrupted run stops its ranks, and throws a report of where they were.
        runner.interrupt();
        try {
            job.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof WaitInterruptedException stall) {
                throw new AssertionFailedError(lateness + "; " + stall.getMessage());
            }
            throw e.getCause() == null ? e : e.getCause();
        }
    }

    private void callAsRank(ReflectiveInvocationContext<Method> call, Communicator world) {
        Object[] arguments = call.getArguments().toArray();
        Class<?>[] types = call.getExecutable().getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            if (types[i] == Communicator.class) arguments[i] = world;
        }
        String rank = "rank " + world.rank() + " of " + ranks;
        try {
            ReflectionSupport.invokeMethod(
                    call.getExecutable(), call.getTarget().orElseThrow(), arguments);
        } catch (TestAbortedException assumption) {
            throw assumption;
        } catch (AssertionError failure) {
            throw named(rank, failure);
        } catch (Throwable thrown) {
            throw new RankwireException(rank + " threw " + thrown, thrown);
        }
    }

    /** Keeps the two values and the stack, from which an IDE shows the difference and the line. */
    private static AssertionError named(String rank, AssertionError failure) {
        String message = rank + ": " + (failure.getMessage() == null ? failure : failure.getMessage());
        AssertionError named =
                failure instanceof AssertionFailedError values && values.isExpectedDefined() && values.isActualDefined()
                        ? new AssertionFailedError(message, values.getExpected(), values.getActual(), failure)
                        : new AssertionFailedError(message, failure);
        named.setStackTrace(failure.getStackTrace());
        return named;
    }
}
