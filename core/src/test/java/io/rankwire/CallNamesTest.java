package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An error names the method that the program called, and not its blocking twin. */
@Timeout(60)
class CallNamesTest {
    @Test
    void aCallToARankThatHasLeft() {
        Rankwire.run(2, world -> {
            Grid ring = Grid.of(world, new int[1], true);
            world.barrier();
            if (world.rank() == 1) return;
            assertThatThrownBy(() -> world.probe(1, 0)).isInstanceOf(RankFailedException.class);
            Map<String, Supplier<Request>> calls = Map.of(
                    "sendAsync", () -> world.sendAsync(ints(1), 1, 0),
                    "sendSyncAsync", () -> world.sendSyncAsync(ints(1), 1, 0),
                    "recvAsync", () -> world.recvAsync(ints(1), 1, 0),
                    "probeAsync", () -> world.probeAsync(1, 0),
                    "sendRecvAsync", () -> world.sendRecvAsync(ints(1), 1, ints(1), 1, 0),
                    "barrierAsync", world::barrierAsync,
                    "allReduceAsync", () -> world.allReduceAsync(ints(1), Op.SUM),
                    "allGatherAsync", () -> ring.allGatherAsync(ints(1), ints(2)),
                    "allToAllAsync", () -> ring.allToAllAsync(ints(2), ints(2)),
                    "exchangeHaloAsync", () -> ring.exchangeHaloAsync(ints(3), new long[] {3}, 1));
            calls.forEach((name, call) -> assertThatThrownBy(() -> call.get().await())
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageStartingWith(name + " "));
            assertThatThrownBy(world.recvAsync(Codec.STRING, 1, 0)::join)
                    .cause()
                    .hasMessageStartingWith("recvAsync on world from rank 1");
        });
    }

    @Test
    void aMessageThatDoesNotFit() {
        Rankwire.run(1, world -> {
            for (int tag = 0; tag < 3; tag++) world.send(ints(2), 0, tag);
            assertThatThrownBy(world.recvAsync(Codec.LONGS, 0, 0)::join)
                    .cause()
                    .hasMessageStartingWith("recvAsync on world from rank 0, tag 0");
            assertThatThrownBy(world.claim(0, 1).recvAsync(ints(1))::await).hasMessageStartingWith("recvAsync on");
            assertThatThrownBy(() -> world.claim(0, 2).recv(ints(1))).hasMessageStartingWith("recv on");
        });
    }

    @Test
    void aWrongArgument() {
        Rankwire.run(1, world -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.bcastAsync(ints(1), 1))
                    .withMessageStartingWith("bcastAsync on world");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.allToAllAsync(ints(1), ints(2)))
                    .withMessageStartingWith("allToAllAsync on world");
        });
    }

    @Test
    void ranksThatUseDifferentFormsEachSeeTheirOwn() {
        Rankwire.run(2, world -> {
            String name = List.of("allReduce", "allReduceAsync").get(world.rank());
            assertThatThrownBy(() -> {
                        if (world.rank() == 0) world.allReduce(ints(1), Op.SUM);
                        else world.allReduceAsync(ints(2), Op.SUM).await();
                    })
                    .isInstanceOfSatisfying(
                            CollectiveMismatchException.class,
                            thrown -> assertThat(thrown).hasMessageStartingWith(name + " #1 on world: rank "));
        });
    }

    private static Span ints(int count) {
        return Span.of(new int[count]);
    }
}
