package io.rankwire.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rankwire.internal.net.Device.Role;
import io.rankwire.internal.settings.DeviceFilter;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PairingTest {
    @Test
    void commonSubnetsBecomeRailsWithTheFastestFirst() {
        var one = site("a", device("eth0", "192.0.2.1", 24, 1_000), device("ib0", "203.0.113.1", 25, 100_000));
        var other = site("b", device("ib1", "203.0.113.9", 25, 56_000), device("eno1", "192.0.2.2", 24, 1_000));
        assertThat(rails(one, other)).containsExactly("ib0 ib1", "eth0 eno1");
        assertThat(Pairing.rails(one, other, true).getFirst().bytesPerNs()).isEqualTo(7);
    }

    @Test
    void anAddressOnBothHostsIsNeverUsed() {
        Device decoy = device("net9", "198.51.100.1", 24, 100_000);
        var one = site("a", decoy, device("eth0", "192.0.2.1", 24, 1_000));
        assertThat(rails(one, site("b", decoy, device("eth0", "192.0.2.2", 24, 1_000))))
                .containsExactly("eth0 eth0");
        assertThat(rails(one, site("b", decoy))).isEmpty();
    }

    @Test
    void hostsWithNoCommonSubnetUseTheirDefaultRoutes() {
        var one = site("a", device("ib0", "203.0.113.1", 25, 100_000), routed("192.0.2.1"));
        var other = site("b", device("ib0", "203.0.113.129", 25, 100_000), routed("198.51.100.7"));
        assertThat(rails(one, other)).containsExactly("eth0 eth0");
        assertThat(Pairing.rails(one, other, true).getFirst().detours())
                .containsExactly(InetAddress.ofLiteral("203.0.113.129"));
    }

    @Test
    void anInterfaceWithTwoAddressesIsOneRail() {
        var one = site("a", device("eth0", "192.0.2.1", 24, 1_000), device("eth0", "2001:db8::1", 64, 1_000));
        var other = site("b", device("eth0", "192.0.2.2", 24, 1_000), device("eth0", "2001:db8::2", 64, 1_000));
        assertThat(rails(one, other)).hasSize(1);
    }

    @Test
    void ranksOfOneMachineUseLoopback() {
        assertThat(rails(site("a", routed("192.0.2.1")), site("a", routed("192.0.2.1"))))
                .containsExactly("lo lo");
    }

    @Test
    void theFilterTakesNamesPrefixesAndExclusions() {
        List<String> names = List.of("eth0", "eth1", "ib0", "ib01");
        assertThat(names)
                .filteredOn(DeviceFilter.parse(" IB0 ,\teth*,\r\n")::allows)
                .containsExactly("eth0", "eth1", "ib0");
        assertThat(names).filteredOn(DeviceFilter.parse("^eth0,^ib*")::allows).containsExactly("eth1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DeviceFilter.parse("eth0 ib0"))
                .withMessageContaining("commas");
    }

    /** Also checks that the other end finds the mirror image. */
    private static List<String> rails(Site low, Site high) {
        List<String> rails = Pairing.rails(low, high, true).stream()
                .map(rail -> rail.local().name() + " " + rail.remote().name())
                .toList();
        assertThat(Pairing.rails(high, low, false))
                .map(rail -> rail.remote().name() + " " + rail.local().name())
                .isEqualTo(rails);
        return rails;
    }

    private static Site site(String machine, Device... devices) {
        return new Site(machine, List.of(devices));
    }

    private static Device device(String name, String address, int bits, int megabits) {
        return new Device(name, InetAddress.ofLiteral(address), bits, megabits, 1500, Role.ORDINARY);
    }

    private static Device routed(String address) {
        return new Device("eth0", InetAddress.ofLiteral(address), 32, 1_000, 1500, Role.DEFAULT_ROUTE);
    }

    @Test
    void withoutItsSilentAddressesAPairFallsBackOnTheRouters() {
        var one = site("a", device("ib0", "203.0.113.1", 24, 100_000), routed("192.0.2.1"));
        var other = site("b", device("ib0", "203.0.113.2", 24, 100_000), routed("198.51.100.7"));
        assertThat(rails(one, other)).containsExactly("ib0 ib0");
        assertThat(Pairing.rails(one, other, true, Set.of("203.0.113.2")))
                .singleElement()
                .satisfies(rail -> {
                    assertThat(rail.name()).isEqualTo("198.51.100.7");
                    assertThat(rail.detours()).isEmpty();
                });
        assertThat(Pairing.rails(other, one, false, Set.of("203.0.113.2"))
                        .getFirst()
                        .name())
                .isEqualTo("192.0.2.1");
    }
}
