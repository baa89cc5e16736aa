package io.rankwire.spi;

/**
 * What a lane costs. The choice of lanes, protocols and collective algorithms follows from it. Experimental.
 *
 * @param latencyNs one way, for a small frame
 * @param overheadNs processor time for each frame, at each end
 * @param bytesPerNs the rate of a long message, which is also its GB/s
 * @param device names the lane in reports, such as {@code eth0}; may be empty
 */
public record LaneCost(double latencyNs, double overheadNs, double bytesPerNs, String device) {}
