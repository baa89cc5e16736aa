package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With room for two requests to send, nearly all sends stay with their sender, and must match as if they had not. */
class HeldSendsTest {
    private static final Map<String, String> NO_ROOM = Map.of("RANKWIRE_UNEXPECTED_LIMIT", "1K");
    private static final int MESSAGES = 300;
    private static final int TAGS = 7;

    /** MPI's rule: each receive, in the order of posting, takes the first message sent that fits it and is left. */
    @ParameterizedTest
    @EnumSource
    void receivesGetWhatTheOrderingRuleSays(Jobs jobs) {
        jobs.run(2, NO_ROOM, world -> {
            for (int seed = 0; seed < 30; seed++) {
                var random = new SplittableRandom(seed);
                int[] tags = random.ints(MESSAGES, 0, TAGS).toArray();
                if (world.rank() == 0) sendAll(world, tags, random);
                else receiveAll(world, tags, random);
                world.barrier();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aHeldSendCanBeCancelledWhetherOrNotItWasProbed(Jobs jobs) {
        jobs.run(2, NO_ROOM, world -> {
            if (world.rank() == 0) {
                List<Request> sends = sendNumbers(world, 0, 0, 1, 1, 2, 2);
                world.barrier();
                world.barrier();
                assertThat(sends.get(2).cancel()).isTrue();
                assertThat(sends.get(4).cancel()).isTrue();
                world.barrier();
                Request.awaitAll(List.of(sends.get(0), sends.get(1), sends.get(3), sends.get(5)));
            } else {
                world.barrier();
                world.probe(0, 1);
                world.barrier();
                world.barrier();
                assertThat(List.of(number(world, 2), number(world, 1), number(world, 0), number(world, 0)))
                        .containsExactly(5, 3, 0, 1);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void cancelReturnsForAClaimedSend(int tag) {
        Jobs.SHARED_MEMORY.run(2, NO_ROOM, world -> {
            if (world.rank() == 0) {
                List<Request> sends = sendNumbers(world, 0, 1, 2, 3);
                world.barrier();
                assertThat(sends.get(tag).cancel()).isFalse();
                assertThat(sends.get(tag).cancel()).isFalse();
                world.barrier();
                Request.awaitAll(sends);
            } else {
                Message claimed = world.claim(0, tag);
                world.barrier();
                world.barrier();
                int[] number = new int[1];
                claimed.recv(Span.of(number));
                assertThat(number).containsExactly(tag);
                for (int left = 3; left > 0; left--) number(world, Communicator.ANY_TAG);
            }
        });
    }

    @Test
    void closingACommunicatorRefusesItsHeldSends() {
        Jobs.SHARED_MEMORY.run(2, NO_ROOM, world -> {
            Communicator other = world.dup();
            if (world.rank() == 0) {
                List<Request> clog = sendNumbers(world, 0, 0);
                List<Request> refused = sendNumbers(other, 0, 1, 1, 2);
                world.barrier();
                for (Request send : refused) {
                    assertThatThrownBy(send::await).hasMessageContaining("closed the communicator");
                }
                world.barrier();
                Request.awaitAll(clog);
            } else {
                world.barrier();
                other.probe(0, 2);
                other.close();
                world.barrier();
                assertThat(List.of(number(world, 0), number(world, 0))).containsExactly(0, 1);
            }
        });
    }

    @Test
    void aRankCanHoldSendsForItself() {
        Jobs.THREADS.run(1, NO_ROOM, world -> {
            List<Request> sends = sendNumbers(world, 0, 1, 2, 3, 4);
            for (int tag = 4; tag >= 0; tag--) assertThat(number(world, tag)).isEqualTo(tag);
            Request.awaitAll(sends);
        });
    }

    private static void sendAll(Communicator world, int[] tags, SplittableRandom random) {
        List<Request> sends = new ArrayList<>();
        for (int i = 0; i < tags.length; i++) {
            Span number = Span.of(new int[] {i});
            sends.add(
                    random.nextBoolean()
                            ? world.sendAsync(number, 1, tags[i])
                            : world.sendSyncAsync(number, 1, tags[i]));
        }
        Request.awaitAll(sends);
    }

    private static void receiveAll(Communicator world, int[] tags, SplittableRandom random) {
        List<Integer> left = new ArrayList<>();
        for (int i = 0; i < tags.length; i++) left.add(i);
        List<Request> receives = new ArrayList<>();
        int[] expected = new int[tags.length];
        int[] got = new int[tags.length];
        for (int i = 0; i < tags.length; i++) {
            int tag = random.nextInt(3) == 0 ? Communicator.ANY_TAG : tags[left.get(random.nextInt(left.size()))];
            int source = random.nextBoolean() ? 0 : Communicator.ANY_SOURCE;
            expected[i] = left.stream()
                    .filter(message -> tag == Communicator.ANY_TAG || tags[message] == tag)
                    .findFirst()
                    .orElseThrow();
            left.remove(Integer.valueOf(expected[i]));
            Span target = Span.of(got, i, 1);
            int way = random.nextInt(12);
            if (way == 0) assertThat(world.probe(source, tag).tag()).isEqualTo(tags[expected[i]]);
            if (way == 1) Jobs.until(() -> world.tryProbe(source, tag).isPresent());
            if (way == 2) world.tryProbe(source, random.nextInt(TAGS));
            if (way == 3) receives.add(world.claim(source, tag).recvAsync(target));
            else if (way == 4) receives.add(pollForClaim(world, source, tag).recvAsync(target));
            else receives.add(world.recvAsync(target, source, tag));
        }
        Request.awaitAll(receives);
        assertThat(got).isEqualTo(expected);
    }

    private static Message pollForClaim(Communicator world, int source, int tag) {
        var claimed = new AtomicReference<Message>();
        Jobs.until(() -> {
            world.tryClaim(source, tag).ifPresent(claimed::set);
            return claimed.get() != null;
        });
        return claimed.get();
    }

    /** Sends each tag's index to the last rank. */
    private static List<Request> sendNumbers(Communicator comm, int... tags) {
        List<Request> sends = new ArrayList<>();
        for (int i = 0; i < tags.length; i++)
            sends.add(comm.sendSyncAsync(Span.of(new int[] {i}), comm.size() - 1, tags[i]));
        return sends;
    }

    private static int number(Communicator comm, int tag) {
        int[] number = new int[1];
        comm.recv(Span.of(number), 0, tag);
        return number[0];
    }
}
