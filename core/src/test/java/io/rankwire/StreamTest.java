package io.rankwire;

import static io.rankwire.Communicator.ANY_SOURCE;
import static io.rankwire.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Many short asynchronous messages at once, whose receives are light until something needs more of them. */
class StreamTest {
    private static final int WINDOW = 64;
    private static final int SIGNAL = 0;

    @Test
    void aMessageAllocatesOneSmallObjectAtEachEnd() {
        Rankwire.run(1, world -> {
            Span out = Span.of(new long[1]);
            Span in = Span.of(new long[1]);
            List<Request> requests = new ArrayList<>(2 * WINDOW);
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 20; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                requests.clear();
                for (int i = 0; i < WINDOW; i++) requests.add(world.sendAsync(out, 0, 0));
                for (int i = 0; i < WINDOW; i++) requests.add(world.recvAsync(in, 0, 0));
                Request.awaitAll(requests);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            // A cache line, and a place in each of two arrays.
            assertThat(least / requests.size()).isLessThanOrEqualTo(64 + 2 * 4);
        });
    }

    @Test
    void blockingReceivesThatAreAlikeShareAStatus() {
        Rankwire.run(1, world -> {
            List<Status> statuses = new ArrayList<>();
            // Tags 1 and 17 have one place among the recent ones.
            int[][] tagsAndCounts = {{1, 2}, {2, 2}, {1, 2}, {17, 2}, {1, 2}, {1, 3}};
            for (int[] message : tagsAndCounts) {
                world.send(Span.of(new int[message[1]]), 0, message[0]);
                statuses.add(world.recv(Span.of(new int[4]), 0, Communicator.ANY_TAG));
            }
            assertThat(statuses.stream().map(status -> new int[] {status.tag(), (int) status.count()}))
                    .containsExactly(tagsAndCounts);
            assertThat(statuses.get(2)).isSameAs(statuses.getFirst());
        });
    }

    /** By MPI's rule each message goes to the oldest receive that it fits, whichever of them came first. */
    @ParameterizedTest
    @EnumSource
    void shortAndLongReceivesWithWildcardsMatchInOrder(Jobs jobs) {
        jobs.run(2, world -> {
            var random = new Random(1);
            for (int round = 0; round < 60; round++) {
                int[] sent = random.ints(WINDOW, 0, 1 + round % 3).toArray();
                int[] wanted = new int[WINDOW];
                Arrays.setAll(
                        wanted, i -> random.nextInt(8) == 0 ? ANY_TAG : sent[(i + random.nextInt(8) / 7) % WINDOW]);
                long seed = random.nextLong();
                if (world.rank() == 0) send(world, sent, round % 2 == 0);
                else receive(world, sent, wanted, round % 2 == 0, new Random(seed));
                world.barrier();
            }
        });
    }

    private static void send(Communicator world, int[] tags, boolean postedFirst) {
        Communicator signals = world.dup();
        if (postedFirst) signals.recv(Span.of(new int[0]), 1, SIGNAL);
        for (int i = 0; i < tags.length; i++)
            world.sendAsync(Span.of(new int[] {i}), 1, tags[i]).await();
        signals.send(Span.of(new int[0]), 1, SIGNAL);
        signals.close();
    }

    private static void receive(Communicator world, int[] sent, int[] wanted, boolean postedFirst, Random random) {
        Communicator signals = world.dup();
        if (!postedFirst) signals.recv(Span.of(new int[0]), 0, SIGNAL);
        int[][] rooms = new int[wanted.length][];
        List<Request> requests = new ArrayList<>();
        for (int i = 0; i < wanted.length; i++) {
            rooms[i] = new int[random.nextInt(20) == 0 ? 10_000 : 1];
            requests.add(world.recvAsync(Span.of(rooms[i]), random.nextBoolean() ? 0 : ANY_SOURCE, wanted[i]));
        }
        int[] expected = matches(sent, wanted);
        if (postedFirst) signals.send(Span.of(new int[0]), 0, SIGNAL);
        for (int i = 0; i < wanted.length; i++) {
            if (expected[i] < 0) continue;
            Status status = requests.get(i).await();
            assertThat(List.of(rooms[i][0], status.source(), status.tag(), (int) status.count()))
                    .containsExactly(expected[i], 0, sent[expected[i]], 1);
        }
        if (postedFirst) signals.recv(Span.of(new int[0]), 0, SIGNAL);
        for (int i = 0; i < wanted.length; i++)
            assertThat(requests.get(i).cancel()).isEqualTo(expected[i] < 0);
        for (int match : expected) {
            if (match < 0) world.recv(Span.of(new int[1]), 0, ANY_TAG);
        }
        signals.close();
    }

    /** For each receive, the index of its message or -1. */
    private static int[] matches(int[] sent, int[] wanted) {
        int[] messages = new int[wanted.length];
        Arrays.fill(messages, -1);
        for (int message = 0; message < sent.length; message++) {
            for (int i = 0; i < wanted.length; i++) {
                if (messages[i] >= 0 || (wanted[i] != ANY_TAG && wanted[i] != sent[message])) continue;
                messages[i] = message;
                break;
            }
        }
        return messages;
    }

    @ParameterizedTest
    @EnumSource
    void aMessageThatDoesNotFitFailsItsOwnReceiveAlone(Jobs jobs) {
        jobs.run(2, world -> {
            List<Span> messages = List.of(
                    Span.of(new int[] {1}),
                    Span.of(new int[3]),
                    Span.of(new int[] {2, 3}),
                    Span.of(new float[1]),
                    Span.of(new int[0]));
            if (world.rank() == 0) {
                world.barrier();
                for (Span message : messages) world.send(message, 1, 0);
                return;
            }
            int[][] rooms = new int[messages.size()][2];
            List<Request> requests = Arrays.stream(rooms)
                    .map(room -> world.recvAsync(Span.of(room), 0, 0))
                    .toList();
            world.barrier();
            assertThat(requests.get(4).await().count()).isZero();
            assertThatThrownBy(requests.get(1)::await).isInstanceOf(TruncatedMessageException.class);
            assertThatThrownBy(requests.get(3)::await)
                    .hasMessageContaining("recvAsync")
                    .hasMessageContaining("FLOAT");
            assertThat(Request.awaitAll(List.of(requests.get(0), requests.get(2))))
                    .map(Status::bytes)
                    .containsExactly(4L, 8L);
            assertThat(rooms[0]).containsExactly(1, 0);
            assertThat(rooms[2]).containsExactly(2, 3);
        });
    }
}
