package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MismatchTest {
    private static final String SCHEDULES =
            "allreduce=recursive-doubling,barrier=dissemination,allgather=ring,reduce=k-nomial,gather=linear";
    private static final String GROUP_STEPS = "reduce=shared-memory,gather=shared-memory";

    /** The call gets true on the one rank that differs. */
    record Case(String name, BiConsumer<Communicator, Boolean> call, List<String> words) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Case> cases() {
        return Stream.of(
                new Case(
                        "count",
                        (c, odd) -> c.allReduce(Span.of(new double[odd ? 1000 : 1024]), Op.SUM),
                        List.of(
                                "allReduce #2 on world/dup1",
                                "rank 3 passed 1000 DOUBLE",
                                "passed 1024 DOUBLE",
                                "same count")),
                new Case(
                        "count, across algorithms",
                        (c, odd) -> c.allReduce(Span.of(new int[odd ? 0 : 1 << 20]), Op.SUM),
                        List.of("rank 3 passed 0 INT", "passed 1048576 INT")),
                new Case(
                        "type",
                        (c, odd) -> c.allReduce(odd ? Span.of(new int[4]) : Span.of(new float[4]), Op.SUM),
                        List.of("rank 3 passed 4 INT", "passed 4 FLOAT", "same type")),
                new Case(
                        "operation",
                        (c, odd) -> c.allReduce(1, odd ? Op.MAX : Op.SUM),
                        List.of("rank 3 passed MAX", "passed SUM")),
                new Case(
                        "two roots",
                        (c, odd) -> c.bcast(1, odd ? 3 : 0),
                        List.of("bcast #2", "rank 3 passed root 3", "passed root 0")),
                new Case(
                        "no root",
                        (c, odd) -> c.bcast(1, odd ? 0 : 3),
                        List.of("rank 3 passed root 0", "passed root 3")),
                new Case(
                        "root of a reduction",
                        (c, odd) -> c.reduce(Span.of(new int[1]), Span.of(new int[1]), Op.SUM, odd ? 0 : 3),
                        List.of("reduce #2", "rank 3 passed root 0", "passed root 3")),
                new Case(
                        "collective",
                        (c, odd) -> (odd
                                        ? c.scanAsync(Span.of(new int[1]), Span.of(new int[1]), Op.SUM)
                                        : c.barrierAsync())
                                .await(),
                        List.of("rank 3 called scan", "called barrier")),
                new Case(
                        "blocks",
                        (c, odd) ->
                                c.allGather(Span.of(new int[1]), Span.of(new int[5]), Blocks.of(odd ? 2 : 1, 1, 1, 1)),
                        List.of("rank 3", "Blocks with different counts")),
                new Case(
                        "one block",
                        (c, odd) -> c.gather(Span.of(new int[odd ? 2 : 1]), Span.of(new int[4]), Blocks.even(4, 4), 0),
                        List.of("rank 3 sent 2 INT", "rank 0 expected 1 INT")));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void everyRankRaisesByItsNextSynchronisingCall(Case mismatch) {
        for (String algorithms : List.of("", SCHEDULES, GROUP_STEPS)) {
            Jobs.SHARED_MEMORY.run(4, Map.of("RANKWIRE_ALGORITHM", algorithms), world -> {
                Communicator copy = world.dup();
                copy.bcast(0, 1);
                world.barrier();
                assertThatThrownBy(() -> {
                            mismatch.call().accept(copy, world.rank() == 3);
                            copy.barrier();
                        })
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContainingAll(mismatch.words().toArray(String[]::new));
                assertThatThrownBy(() -> copy.recv(Span.of(new int[1]), 0, 0))
                        .isInstanceOf(CollectiveMismatchException.class);
                assertThat(world.allReduce(1, Op.SUM)).isEqualTo(4);
            });
        }
    }
}
