package io.rankwire.internal.net;

import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rail between two ranks, as one of them sees it.
 *
 * @param direct whether the two addresses are on one subnet
 * @param detours the peer's other addresses, to try if {@code remote} does not answer
 */
public record NetPath(Device local, Device remote, boolean direct, List<InetAddress> detours) {
    /** To one of this machine's own addresses, which the kernel serves over loopback. */
    static NetPath within(InetAddress address) {
        Device lo = Device.LOOPBACK;
        var remote = new Device(lo.name(), address, lo.prefixBits(), lo.megabits(), lo.mtu(), lo.role());
        return new NetPath(lo, remote, true, List.of());
    }

    /** In trials and their warnings. */
    String name() {
        return remote.address().getHostAddress();
    }

    /** The address that a connection on it must come from, or null if the routes know best. */
    public @Nullable InetAddress source() {
        boolean bound = direct ? local.role() != Device.Role.ADVERTISED : local.role() == Device.Role.ROUTED_LOOPBACK;
        return bound && !isLoopback() ? local.address() : null;
    }

    public boolean isLoopback() {
        return local.equals(Device.LOOPBACK);
    }

    public double bytesPerNs() {
        return Math.min(local.megabits(), remote.megabits()) / 8_000.0;
    }

    public int mtu() {
        return Math.min(local.mtu(), remote.mtu());
    }
}
