package io.rankwire.mpi.internal;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Checks that all ranks of a job run together: each public method of a subclass is one. It needs no test library. */
public abstract class Suite {
    public interface Action {
        void run() throws Exception;
    }

    /** Marks a check that the original library fails, and says why. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Beyond {
        String value();
    }

    /** Whether to do only what the original does too, and to note each value that is checked. */
    public static boolean comparing;

    private static final List<String> TRANSCRIPT = new ArrayList<>();

    /** What has been checked so far while {@link #comparing}. */
    public static List<String> transcript() {
        return TRANSCRIPT;
    }

    public static void runAll(Action between, Suite... suites) throws Exception {
        int count = 0;
        for (Suite suite : suites) {
            for (Method check : Arrays.stream(suite.getClass().getDeclaredMethods())
                    .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isBridge())
                    .sorted(Comparator.comparing(Method::getName))
                    .toList()) {
                if (comparing && check.isAnnotationPresent(Beyond.class)) continue;
                if (comparing) TRANSCRIPT.add(check.getName());
                check.setAccessible(true);
                check.invoke(suite);
                between.run();
                count++;
            }
        }
        System.out.println(count + " checks passed");
    }

    public static void same(Object actual, Object expected) {
        if (comparing) TRANSCRIPT.add(Arrays.deepToString(new Object[] {actual}));
        if (!Objects.deepEquals(actual, expected))
            throw new AssertionError("expected " + Arrays.deepToString(new Object[] {expected}) + ", but got "
                    + Arrays.deepToString(new Object[] {actual}));
    }

    public static void holds(boolean claim) {
        same(claim, true);
    }

    public static <E extends Exception> E thrown(Class<E> type, Action action) {
        try {
            action.run();
        } catch (Exception e) {
            if (type.isInstance(e)) return type.cast(e);
            throw new AssertionError("expected " + type, e);
        }
        throw new AssertionError("expected " + type);
    }

    public static void says(Exception failure, String text) {
        if (!failure.getMessage().contains(text)) throw new AssertionError("expected to read " + text, failure);
    }

    public static int[] ints(int... values) {
        return values;
    }

    public static int[] table(int length, IntUnaryOperator value) {
        return IntStream.range(0, length).map(value).toArray();
    }
}
