package io.rankwire.cuda.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.cuda.Gpu;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;

/**
 * Checks that all ranks of a job run together, on a real driver or on the stand-in: {@code Suite CLASS[.METHOD],...}. Each public
 * method of the class is one, and gets a communicator and a GPU of its own. {@code testbeds/on-gpu} runs them.
 */
public abstract class Suite {
    Communicator comm;
    Gpu gpu;
    int rank;
    int size;

    public static void main(String[] args) throws Throwable {
        try (Job job = Rankwire.join()) {
            for (String name : args[0].split(",", -1)) {
                String[] parts = name.split("\\.", -1);
                Class<? extends Suite> type = Class.forName(Suite.class.getPackageName() + "." + parts[0])
                        .asSubclass(Suite.class);
                Method[] checks = Arrays.stream(type.getMethods())
                        .filter(method -> method.getDeclaringClass() == type)
                        .filter(method -> parts.length == 1 || method.getName().equals(parts[1]))
                        .sorted(Comparator.comparing(Method::getName))
                        .toArray(Method[]::new);
                assertThat(checks).isNotEmpty();
                for (Method check : checks) {
                    type.getConstructor().newInstance().run(job, check);
                    if (job.world().rank() == 0) System.out.println("ok " + parts[0] + "." + check.getName());
                }
            }
        }
    }

    /** Whether all ranks are still there after a check. */
    boolean allSurvive() {
        return true;
    }

    final void run(Job job, Method check) throws Throwable {
        comm = job.world().dup();
        rank = comm.rank();
        size = comm.size();
        gpu = Gpu.open(0);
        // Opening and freeing may wait for the whole device, on which another rank of this JVM may hold a stream.
        job.world().barrier();
        try {
            check.invoke(this);
        } catch (InvocationTargetException e) {
            System.out.println("FAILED " + check.getName() + " on rank " + rank);
            throw e.getCause();
        }
        if (allSurvive()) job.world().barrier();
        comm.close();
        gpu.close();
        if (allSurvive()) job.world().barrier();
    }

    Span onDevice(Span host) {
        Span device = gpu.allocate(host.type(), host.count());
        host.copyTo(device);
        return device;
    }

    Span onDevice(int... values) {
        return onDevice(Span.of(values));
    }

    static int[] ints(Span span) {
        Span copy = Span.of(new int[(int) (span.bytes() / Integer.BYTES)]);
        span.as(DataType.INT).copyTo(copy);
        return copy.segment().toArray(JAVA_INT);
    }

    static int[] random(long seed, int count) {
        return new SplittableRandom(seed).ints(count, -1000, 1000).toArray();
    }

    /** AssertJ would print millions of elements. */
    static void assertHolds(Span span, int[] expected, String what) {
        assertThat(Arrays.mismatch(ints(span), expected))
                .as("the first wrong element of %s", what)
                .isEqualTo(-1);
    }
}
