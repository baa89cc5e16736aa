package io.rankwire.bench.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rounds on one number of ranks, between programs that go by the names of their columns. */
record Match(Map<String, List<String>> programs, int ranks, int rounds, Ratios ratios) {
    private static final long COLD_BYTES = 64 << 10;

    /** The time of the whole command. */
    void start() throws IOException, InterruptedException {
        for (int round = 0; round < rounds; round++) {
            for (var program : programs.entrySet()) {
                long startNs = System.nanoTime();
                run(program.getValue(), "start");
                ratios.add(new Cell("start", ranks, 0), program.getKey(), (System.nanoTime() - startNs) / 1e3);
            }
        }
    }

    void cold() throws IOException, InterruptedException {
        for (int round = 0; round < rounds; round++) {
            for (var program : programs.entrySet()) {
                String answer = run(program.getValue(), "cold", Long.toString(COLD_BYTES));
                ratios.add(new Cell("cold", ranks, COLD_BYTES), program.getKey(), Double.parseDouble(answer));
            }
        }
    }

    void steady(List<Cell> cells) throws IOException, InterruptedException {
        if (!cells.isEmpty()) startNext(new ArrayList<>(), cells);
    }

    /** Starts one more job in each level, so that all are ended whichever fails. */
    private void startNext(List<Contender> started, List<Cell> cells) throws IOException, InterruptedException {
        if (started.size() == programs.size()) {
            for (Cell cell : cells) takeTurns(new ArrayList<>(started), cell);
            return;
        }
        var program = List.copyOf(programs.entrySet()).get(started.size());
        try (var contender = new Contender(program.getKey(), program.getValue(), ranks)) {
            contender.awaitStart();
            started.add(contender);
            startNext(started, cells);
        }
    }

    private void takeTurns(List<Contender> contenders, Cell cell) throws IOException, InterruptedException {
        System.err.println(cell.operation() + " of " + cell.bytes() + " B on " + ranks + " ranks");
        for (Contender contender : contenders) contender.microseconds(cell);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(contenders); // None always runs in another's wake.
            for (Contender contender : contenders) ratios.add(cell, contender.name, contender.microseconds(cell));
        }
    }

    private static String run(List<String> program, String... arguments) throws IOException, InterruptedException {
        return Commands.run(
                Stream.concat(program.stream(), Stream.of(arguments)).toList());
    }
}
