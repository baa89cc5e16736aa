package io.rankwire.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RatiosTest {
    @Test
    void setsEachRoundAgainstTheBestPeersSameRound() {
        var ratios = new Ratios(List.of("one", "two"), List.of("heap"));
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
                        "| bcast | 16 | 8 | - | 10.0 | 20.0 | 2.00 |")
                .contains("All cells: geometric mean 1.00 of 2, worst 2.00 (bcast of 8 B on 16 ranks, heap)");
    }
}
