package io.rankwire.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RatiosTest {
    @Test
    void setsTheMedianOfRoundsAgainstTheBestPeer() {
        var ratios = new Ratios(List.of("one", "two"), List.of("heap"));
        ratios.add("one", List.of("latency 2 8 4.0", "bcast 16 8 10"));
        ratios.add("two", List.of("latency 2 8 2.0"));
        for (String time : List.of("1.0", "9.0", "0.5"))
            ratios.add("heap", List.of("latency 2 8 " + time, "bcast 16 8 20"));
        assertThat(ratios.format())
                .contains(
                        "| latency | 2 | 8 | 4.00 | 2.00 | 1.00 | 0.50 |",
                        "| bcast | 16 | 8 | 10.0 | - | 20.0 | 2.00 |")
                .contains("All cells: geometric mean 1.00 of 2, worst 2.00 (bcast of 8 B on 16 ranks, heap)");
    }
}
