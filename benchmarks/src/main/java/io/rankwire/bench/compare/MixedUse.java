package io.rankwire.bench.compare;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.JoinOptions;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.bench.Memory;
import java.lang.foreign.Arena;
import java.util.List;

/** Gives the compiler the profiles of a program that uses every type, operation and kind of memory, on two transports. */
final class MixedUse {
    private static final List<DataType> TYPES = List.of(
            DataType.BYTE,
            DataType.SHORT,
            DataType.CHAR,
            DataType.INT,
            DataType.LONG,
            DataType.FLOAT,
            DataType.DOUBLE,
            DataType.FLOAT16,
            DataType.BFLOAT16,
            DataType.BOOLEAN);
    private static final List<Op> OPERATIONS = List.of(
            Op.SUM,
            Op.PRODUCT,
            Op.MIN,
            Op.MAX,
            Op.AVERAGE,
            Op.BIT_AND,
            Op.BIT_OR,
            Op.BIT_XOR,
            Op.AND,
            Op.OR,
            Op.XOR,
            Op.MINLOC,
            Op.MAXLOC);
    private static final int ROUNDS = 20;

    private MixedUse() {}

    static void run(Communicator world) {
        String token = world.bcast(world.rank() == 0 ? Rankwire.newJoinToken() : null, Codec.STRING, 0);
        JoinOptions overTcp =
                JoinOptions.defaults().with("RANKWIRE_TRANSPORTS", "tcp").token(token, world.rank(), world.size());
        try (Job second = Rankwire.join(overTcp)) {
            for (int round = 0; round < ROUNDS; round++) {
                for (DataType type : TYPES)
                    useAllMemory(round % 4 == 0 ? second.world() : world, type, round % 2 == 0 ? 2 : 20_000);
            }
        }
    }

    private static void useAllMemory(Communicator comm, DataType type, int count) {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            long bytes = 2L * count * comm.size() * type.bytes();
            for (Span memory : List.of(
                    Memory.HEAP.allocate(comm.job(), type, bytes / type.bytes()),
                    comm.job().allocate(type, bytes / type.bytes()),
                    Span.of(confined.allocate(bytes, 8), type),
                    Span.of(shared.allocate(bytes, 8), type),
                    comm.job().allocate(type, 2 * bytes / type.bytes()).strided(bytes / type.bytes(), 1, 2))) {
                use(comm, memory.slice(0, count), memory.slice(memory.count() / 2, memory.count() / 2));
            }
        }
    }

    private static void use(Communicator comm, Span mine, Span all) {
        Span result = all.slice(0, mine.count());
        int next = (comm.rank() + 1) % comm.size();
        comm.sendRecv(mine, next, result, Communicator.ANY_SOURCE, 0);
        Request.awaitAll(List.of(comm.recvAsync(result, Communicator.ANY_SOURCE, 1), comm.sendAsync(mine, next, 1)));
        comm.bcast(mine, 0);
        comm.allGather(mine, all);
        comm.allToAll(all, all);
        for (Op op : OPERATIONS) {
            try {
                comm.allReduce(mine, result, op);
                comm.reduceScatter(all, mine, op);
            } catch (IllegalArgumentException notDefinedOnThisType) {
                // Then it is refused on all ranks.
            }
        }
    }
}
