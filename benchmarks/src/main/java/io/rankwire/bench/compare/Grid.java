package io.rankwire.bench.compare;

import io.rankwire.bench.Operation;
import java.util.List;

/** What is measured on one number of ranks. A size is the whole vector, or for the other collectives one block. */
record Grid(int ranks, List<Operation> operations, List<Long> sizes) {
    static List<Long> sizesOf(Operation operation, List<Long> sizes) {
        return operation == Operation.BARRIER ? List.of(0L) : sizes;
    }
}
