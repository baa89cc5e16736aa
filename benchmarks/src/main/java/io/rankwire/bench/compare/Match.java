package io.rankwire.bench.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rounds on one number of ranks, between programs that go by the names of their columns. */
record Match(Map<String, List<String>> programs, int ranks, int rounds, Ratios ratios) {
    /** Times each whole command, from its start to its exit. */
    void wholeJob(Cell cell) throws IOException, InterruptedException {
        System.err.println(cell);
        List<String> names = new ArrayList<>(programs.keySet());
        for (int round = 0; round < rounds; round++) {
            for (String name : names) {
                long startNs = System.nanoTime();
                Commands.run(command(name, "job", Long.toString(cell.calls()), Long.toString(cell.bytes())));
                ratios.add(cell, name, (double) (System.nanoTime() - startNs) / 1e3);
            }
            Collections.rotate(names, 1);
        }
    }

    /** Times the allReduces of a fresh job: the first, and then up to each power of two. */
    void curve(Cell last) throws IOException, InterruptedException {
        System.err.println(last);
        for (int round = 0; round < rounds; round++) {
            for (String name : programs.keySet()) {
                long made = 1;
                String answer =
                        Commands.run(command(name, "curve", Long.toString(last.calls()), Long.toString(last.bytes())));
                for (String line : answer.lines().toList()) {
                    ratios.add(new Cell(last.operation(), ranks, last.bytes(), made), name, Double.parseDouble(line));
                    made *= 2;
                }
            }
        }
    }

    /** Starts each program once, and lets them take turns at each cell. */
    void turns(List<Cell> cells, boolean rewriting) throws IOException, InterruptedException {
        if (!cells.isEmpty()) startNext(new ArrayList<>(), cells, rewriting ? "rewriting" : "turns");
    }

    /** Starts one more job in each level, so that all are ended whichever fails. */
    private void startNext(List<Contender> started, List<Cell> cells, String task)
            throws IOException, InterruptedException {
        if (started.size() == programs.size()) {
            for (Cell cell : cells) takeTurns(new ArrayList<>(started), cell);
            return;
        }
        String name = List.copyOf(programs.keySet()).get(started.size());
        try (var contender = new Contender(name, command(name, task), ranks)) {
            contender.awaitStart();
            started.add(contender);
            startNext(started, cells, task);
        }
    }

    private void takeTurns(List<Contender> contenders, Cell cell) throws IOException, InterruptedException {
        System.err.println(cell);
        for (Contender contender : contenders) contender.microseconds(cell);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(contenders); // None always runs in another's wake.
            for (Contender contender : contenders) ratios.add(cell, contender.name, contender.microseconds(cell));
        }
    }

    private List<String> command(String name, String... arguments) {
        return Stream.concat(programs.getOrDefault(name, List.of()).stream(), Stream.of(arguments))
                .toList();
    }
}
