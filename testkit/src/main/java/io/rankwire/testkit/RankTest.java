package io.rankwire.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test method that takes a {@link io.rankwire.Communicator}. It is one test for each number of ranks, in which
 * every rank calls the method on a thread of its own.
 *
 * {@snippet :
 * @RankTest(ranks = {1, 2, 7})
 * void countsTheRanks(Communicator world) {
 *     assertEquals(world.size(), world.allReduce(1, Op.SUM));
 * }
 * }
 *
 * <p>The ranks share the test instance and any other arguments. {@code @BeforeEach} and {@code @AfterEach} methods run
 * once for each number of ranks, outside the job. The first failure ends the test, and names its rank.
 *
 * <p>On a rank's thread, {@link io.rankwire.Rankwire#join()} gives that rank's job, so the method can call a program's {@code
 * main}. All ranks then share that program's static fields.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(RankCounts.class)
@SuppressWarnings("exports") // Only JUnit makes the extension, by reflection.
public @interface RankTest {
    /** {@return the numbers of ranks, each from 1 to 1,024} */
    int[] ranks() default {1, 2, 4, 7};

    /** {@return how long each job may take, before it fails with a report of where its ranks are} */
    int timeoutSeconds() default 30;

    /** {@return settings for this test alone, each as {@code "RANKWIRE_NAME=value"}} */
    String[] settings() default {};

    /**
     * {@return whether the test fails on a message that is never received, a request that is never awaited, and a send that
     * only works because it is buffered} Each send then waits for its receive.
     */
    boolean strict() default false;

    /** {@return whether a new thread calls the method in the place of each rank that {@link Ranks#kill} ends} */
    boolean replace() default false;
}
