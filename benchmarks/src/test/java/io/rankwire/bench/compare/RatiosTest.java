package io.rankwire.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RatiosTest {
    @Test
    void setsEachRoundAgainstTheBestPeersSameRound() {
        var ratios = new Ratios(List.of("one", "two"), List.of("heap"), 2);
        var latency = new Cell("latency", 2, 8);
        var bcast = new Cell("bcast", 16, 8);
        for (double[] round : new double[][] {{4, 2, 1}, {4, 6, 3}, {1, 1, 9}}) {
            ratios.add(latency, "one", round[0]);
            ratios.add(latency, "two", round[1]);
            ratios.add(latency, "heap", round[2]);
            ratios.add(bcast, "two", 10);
            ratios.add(bcast, "heap", 20);
        }
        assertThat(ratios.format())
                .contains(
                        "| latency | 2 | 8 | 4.00 | 2.00 | 3.00 | 0.50 |",
                        "| bcast | 16* | 8 | - | 10.0 | 20.0 | 2.00 |")
                .contains("All cells: geometric mean 1.00 of 2, worst 2.00 (bcast of 8 B on 16 ranks, heap)");
        assertThat(ratios.csv("grid").lines())
                .contains("grid,latency,,2,2,8,heap,3,3.000,0.500", "grid,bcast,,16,2,8,two,3,10.000,1.000");
    }

    @Test
    void theSummarySetsTheModesSideBySideAndLeavesOutWhatWasNotRun() {
        var grid = new Ratios(List.of("peer"), List.of("default heap", "default native", "host heap"), 2);
        var message = new Cell("latency", 2, 1 << 20);
        var barrier = new Cell("barrier", 4, 0);
        grid.add(message, "peer", 10);
        grid.add(message, "default heap", 20);
        grid.add(message, "default native", 5);
        grid.add(message, "host heap", 4);
        grid.add(barrier, "peer", 1);
        grid.add(barrier, "default heap", 8);
        assertThat(Summary.of(Map.of(Part.GRID, grid), 2))
                .contains("| Warm one-host grid, geometric mean* | 2.00 | 0.40 |")
                .contains("| Its worst cell | 8.00* | 0.40 |", "| Message of 1 MiB of heap | 2.00 | 0.40 |")
                .doesNotContain("Stream", "TCP", "NaN");
    }
}
