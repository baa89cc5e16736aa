package io.rankwire.bench.compare;

import java.io.IOException;
import java.util.List;

/** What is measured on one number of ranks. A size is the whole vector, or for the other collectives one block. */
record Grid(int ranks, List<String> operations, List<Long> sizes) {
    static List<Long> sizesOf(String operation, List<Long> sizes) {
        return operation.equals("barrier") ? List.of(0L) : sizes;
    }

    /** Runs one side's program and returns its lines. For {@code start}, the line is the time of the whole command. */
    List<String> run(List<String> command) throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        List<String> lines = Commands.run(command);
        if (!operations.equals(List.of("start"))) return lines;
        return List.of("start " + ranks + " 0 " + (System.nanoTime() - startNs) / 1000);
    }
}
