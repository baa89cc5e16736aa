package io.rankwire.internal.net;

import java.net.InetAddress;
import java.util.List;

/**
 * One rail between two ranks, as one of them sees it.
 *
 * @param direct whether the two addresses are on one subnet
 * @param detours the peer's other addresses, to try if {@code remote} does not answer
 */
public record NetPath(Device local, Device remote, boolean direct, List<InetAddress> detours) {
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
