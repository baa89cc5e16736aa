package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BadInputTest {
    @Test
    void wrongArgumentsThrowBeforeAnythingIsSent() {
        Rankwire.run(2, world -> {
            if (world.rank() == 0) makeBadCalls(world);
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
            assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                    .isEmpty();
            Communicator copy = world.dup();
            copy.close();
            copy.close();
            refused("the communicator is closed", () -> copy.send(Span.of(new int[1]), 0, 0));
            refused("the communicator is closed", copy::barrier);
            refused("the communicator is closed", copy::dup);
        });
    }

    private static void makeBadCalls(Communicator world) {
        Span two = Span.of(new int[2]);
        Span four = Span.of(new int[4]);
        Span readOnly = Span.of(IntBuffer.allocate(2).asReadOnlyBuffer());
        refused("send on world: the destination is 2; it must be from 0 to 1", () -> world.send(two, 2, 0));
        refused("destination is -1", () -> world.sendAsync(two, -1, 0));
        refused("destination", () -> world.send(two, Communicator.ANY_SOURCE, 0));
        refused("source is -1", () -> world.recv(two, -1, 0));
        refused("tag is -1", () -> world.recv(two, 1, -1));
        refused("tag is ANY_TAG", () -> world.send(two, 1, Communicator.ANY_TAG));
        refused("span is null", () -> world.send(null, 1, 0));
        refused("read-only", () -> world.recv(readOnly, 1, 0));
        refused("read-only", () -> world.bcast(readOnly, 1));
        refused("read-only", () -> world.allReduce(readOnly, Op.SUM));
        refused("overlap", () -> world.sendRecv(four.slice(0, 2), 1, four.slice(1, 2), 1, 0));
        refused("root is 2", () -> world.bcast(1, 2));
        refused("root", () -> world.reduce(two, two, Op.SUM, Communicator.NO_RANK));
        refused("same count", () -> world.allReduce(two, four, Op.SUM));
        refused("same type", () -> world.allReduce(two, Span.of(new float[2]), Op.SUM));
        refused("BIT_OR is not defined on DOUBLE", () -> world.allReduce(1.0, Op.BIT_OR));
        refused("SUM is not defined on BOOLEAN", () -> world.allReduce(true, Op.SUM));
        refused("MINLOC takes 2 elements", () -> world.allReduce(1, Op.MINLOC));
        refused("an operation on LONG", () -> world.allReduce(two, Op.ofLongs(Long::sum)));
        refused("operation is null", () -> world.allReduce(two, null));
        refused("not in place", () -> world.allReduce(four.slice(0, 3), four.slice(1, 3), Op.SUM));
        refused("not in place", () -> world.allGather(four.slice(2, 2), four));
        refused("2 ranks × 2", () -> world.allGather(two, Span.of(new int[5])));
        refused("multiple of 2", () -> world.allToAll(Span.of(new int[3]), Span.of(new int[3])));
        refused("3 blocks for 2 ranks", () -> world.allGather(two, four, Blocks.of(2, 1, 1)));
        refused("take 5 elements", () -> world.allGather(two, four, Blocks.of(2, 3)));
        refused("its block has 1", () -> world.reduceScatter(four, Blocks.of(1, 3), two, Op.SUM));
        refused("must not overlap", () -> world.gather(two, four, Blocks.at(new long[] {0, 1}, new long[] {2, 2}), 0));
        refused("color is -1", () -> world.split(-1, 0));
        refused("status is 0", () -> world.abort(0, "fine"));
        refused("no request", () -> Request.awaitAny(java.util.List.of()));
        Span freed;
        try (Arena arena = Arena.ofShared()) {
            freed = Span.of(arena.allocate(8), DataType.INT);
        }
        refused("is closed", () -> world.send(freed, 1, 0));
    }

    @Test
    void spansAndBlocksCheckTheirRanges() {
        refused("offset 3 and count 2 do not lie within 4", () -> Span.of(new int[4], 3, 2));
        refused("count -1", () -> Span.of(new int[4]).slice(0, -1));
        refused("do not lie within", () -> Span.of(new int[4]).slice(Long.MAX_VALUE, 2));
        refused("not a whole number of INT", () -> Span.of(MemorySegment.ofArray(new byte[6]), DataType.INT));
        refused("boolean[]", () -> Span.of(new boolean[4]).as(DataType.INT));
        refused("not backed by an array", () -> Span.of(CharBuffer.wrap("text")));
        refused("count -1", () -> Blocks.of(1, -1));
        refused("fit a long", () -> Blocks.of(Long.MAX_VALUE, 1));
        refused("among 0 ranks", () -> Blocks.even(5, 0));
        assertThat(Blocks.even(11, 4)).isEqualTo(Blocks.of(3, 3, 3, 2));
    }

    @Test
    void aBufferIsViewedFromPositionToLimitAndMustBeInNativeOrder() {
        ByteOrder foreign =
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        ByteBuffer swapped = ByteBuffer.allocateDirect(8).order(foreign);
        refused("order(ByteOrder.nativeOrder())", () -> Span.of(swapped.asIntBuffer()));
        refused("order(ByteOrder.nativeOrder())", () -> Span.of(swapped, DataType.FLOAT));
        assertThat(Span.of(swapped).count()).isEqualTo(8);
        Rankwire.run(1, world -> {
            IntBuffer source = IntBuffer.wrap(new int[] {1, 2, 3, 4, 5})
                    .position(1)
                    .slice()
                    .position(1)
                    .limit(3)
                    .asReadOnlyBuffer();
            IntBuffer target = IntBuffer.allocate(4).position(1);
            world.sendRecv(Span.of(source), 0, Span.of(target), 0, 0);
            assertThat(target.array()).containsExactly(0, 3, 4, 0);
            assertThat(new int[] {source.position(), source.limit(), target.position()})
                    .containsExactly(1, 3, 1);
        });
    }

    @Test
    void wrongSettingsAreNamed() {
        refused(
                "did you mean RANKWIRE_TRANSPORTS?",
                () -> JoinOptions.defaults().with("rankwire.transprots", "shm"));
        refused(
                "RANKWIRE_EAGER_LIMIT=big: expected a size",
                () -> JoinOptions.defaults().with("RANKWIRE_EAGER_LIMIT", "big"));
        refused("no transport 'smh'", () -> Rankwire.join(JoinOptions.defaults().with("RANKWIRE_TRANSPORTS", "smh")));
        refused("1 to 1024 ranks", () -> Rankwire.run(1025, _ -> {}));
        assertThatThrownBy(() -> Jobs.SHARED_MEMORY.run(2, Map.of("RANKWIRE_TRANSPORTS", "^SHM"), _ -> {}))
                .hasMessageContainingAll(
                        "rank 0 and rank 1 have no lane in common", "shm: left out by RANKWIRE_TRANSPORTS=^SHM");
    }

    private static void refused(String message, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(IllegalArgumentException.class).hasMessageContaining(message);
    }
}
