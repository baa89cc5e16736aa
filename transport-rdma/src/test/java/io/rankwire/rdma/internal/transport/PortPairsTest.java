package io.rankwire.rdma.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.rdma.internal.transport.PortPairs.Pair;
import io.rankwire.rdma.internal.verbs.PortAddress;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PortPairsTest {
    @Test
    void portsArePairedBySubnetInTheOrderOfTheLowerRank() {
        List<Card> low = List.of(roce(1, 1), roce(2, 1), roce(7, 1));
        List<Card> high = List.of(roce(9, 2), roce(2, 2), roce(1, 2));
        assertThat(new PortPairs(low, high, Set.of(), true).rails()).containsExactly(new Pair(0, 2), new Pair(1, 1));
        assertThat(new PortPairs(high, low, Set.of(), false).rails()).containsExactly(new Pair(2, 0), new Pair(1, 1));
    }

    @Test
    void onOneSubnetTheFirstRailJoinsTheFirstPortsOfBoth() {
        var pairs = new PortPairs(List.of(roce(1, 2), roce(1, 1)), List.of(roce(1, 3), roce(1, 4)), Set.of(), true);
        assertThat(pairs.rails()).containsExactly(new Pair(0, 0), new Pair(1, 1));
    }

    @Test
    void routersAreTheSpareForASilentSubnet() {
        List<Card> low = List.of(roce(1, 1), roce(7, 1));
        List<Card> high = List.of(roce(1, 2));
        assertThat(new PortPairs(low, high, Set.of(), true).hasSpares()).isTrue();
        assertThat(new PortPairs(low, high, Set.of("10.0.1.1 with 10.0.1.2"), true).rails())
                .containsExactly(new Pair(1, 0));
    }

    @Test
    void routedPortsKeepToTheirRailsWhicheverComesFirst() {
        var pairs = new PortPairs(
                List.of(roce(1, 1, 0), roce(2, 1, 1)), List.of(roce(3, 1, 1), roce(4, 1, 0)), Set.of(), true);
        assertThat(pairs.candidates()).containsExactly(new Pair(0, 1), new Pair(1, 0));
    }

    private static Card roce(int subnet, int host) {
        return roce(subnet, host, 0);
    }

    /** 10.0.subnet.host/24. */
    private static Card roce(int subnet, int host, int place) {
        return new Card(
                new PortAddress(0, 0, 0xffff_0a00_0000L | (long) subnet << 8 | host, 120, 1024, false), place, 1, 0, 1);
    }
}
