package io.rankwire.internal.net;

import java.net.InetAddress;
import java.util.Arrays;

/**
 * One address of a network interface.
 *
 * @param prefixBits how many leading bits name its subnet
 * @param megabits its speed for each second
 */
public record Device(String name, InetAddress address, int prefixBits, int megabits, int mtu, Role role) {
    /** The speed is about what two processes reach through the kernel. */
    public static final Device LOOPBACK =
            new Device("lo", InetAddress.getLoopbackAddress(), 8, 32_000, 65_536, Role.ORDINARY);

    /** How likely it is that a host on another subnet reaches the address, the likeliest first. */
    public enum Role {
        /** Given by the user, and perhaps translated on the way. */
        ADVERTISED,
        /** On {@code lo} of a host whose links lead only to routers, which announce it. */
        ROUTED_LOOPBACK,
        DEFAULT_ROUTE,
        ORDINARY,
        /** A bridge to this host's own containers or virtual machines, or any other address on {@code lo}. */
        INTERNAL
    }

    boolean sharesSubnetWith(Device other) {
        byte[] mine = address.getAddress();
        byte[] theirs = other.address.getAddress();
        if (mine.length != theirs.length) return false;
        int bits = Math.max(prefixBits, other.prefixBits);
        int whole = bits / 8;
        if (!Arrays.equals(mine, 0, whole, theirs, 0, whole)) return false;
        return bits % 8 == 0 || ((mine[whole] ^ theirs[whole]) & 0xff) >>> (8 - bits % 8) == 0;
    }

    /** Such as {@code ib0: 10.1.0.4/16, 100 Gb/s, MTU 2044}. */
    String describe() {
        String speed = megabits % 1000 == 0 ? megabits / 1000 + " Gb/s" : megabits + " Mb/s";
        String note = switch (role) {
            case ADVERTISED -> ", advertised";
            case DEFAULT_ROUTE -> ", default route";
            case ROUTED_LOOPBACK -> ", reached through routers";
            case ORDINARY -> "";
            case INTERNAL -> ", local to this host, so the last resort";
        };
        return name + ": " + address.getHostAddress() + "/" + prefixBits + ", " + speed + ", MTU " + mtu + note;
    }
}
