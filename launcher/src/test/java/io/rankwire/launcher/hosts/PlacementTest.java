package io.rankwire.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:2,b:2          | 3 | false | [[0, 1], [2]]
            a:4,b:4          | 2 | false | [[0, 1]]
            a:3,b:1          | 4 | true  | [[0, 2, 3], [1]]
            a,b              | 5 | false | [[0, 1, 2], [3, 4]]
            a max_slots=1,b  | 4 | false | [[0], [1, 2, 3]]
            """)
    void placesRanks(String hosts, int size, boolean roundRobin, String expected) {
        assertThat(Placement.of(HostList.parse(hosts), size, roundRobin).stream()
                        .map(Placement::ranks)
                        .toList())
                .hasToString(expected);
    }

    @Test
    void neverPassesMaxSlots() {
        assertThatThrownBy(() -> Placement.of(HostList.parse("a max_slots=2"), 3, false))
                .hasMessageContaining("max_slots");
    }
}
