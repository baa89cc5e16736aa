package io.rankwire.internal.topology;

/**
 * What local work costs on one core.
 *
 * @param switchNs the time to hand a core to another rank
 */
public record HostSpeed(double reduceBytesPerNs, double copyBytesPerNs, double switchNs) {
    /** Round figures for a server core on data that fits its caches. */
    public static final HostSpeed TYPICAL = new HostSpeed(20, 15, 2000);

    /** For a simulation that leaves host time out. */
    public static final HostSpeed INSTANT = new HostSpeed(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
}
