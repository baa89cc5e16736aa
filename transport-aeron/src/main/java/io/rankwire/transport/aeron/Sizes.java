package io.rankwire.transport.aeron;

import io.rankwire.internal.net.NetPath;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;

/**
 * How large Aeron's buffers and datagrams are.
 *
 * @param termBytes a third of one direction's log; the same on all ranks
 * @param receiveBytes the receive buffer that the system grants
 * @param sendBytes the send buffer that it grants
 */
record Sizes(int termBytes, int receiveBytes, int sendBytes) {
    /** Three terms for each direction. */
    static final int TERMS_PER_PEER = 6;

    /** For the logs of a rank that talks to all others, until terms are as small as they can be. */
    private static final int LOG_BUDGET_BYTES = 48 << 20;

    private static final int MIN_TERM_BYTES = 64 << 10;
    private static final int MAX_TERM_BYTES = 1 << 20;
    private static final int WANTED_SOCKET_BYTES = 4 << 20;
    private static final int MAX_DATAGRAM_BYTES = 65_472;
    private static final int ROUTED_DATAGRAM_BYTES = 1408;

    /** Holds the longest payload that may not be cut. */
    private static final int MIN_DATAGRAM_BYTES = 576;

    private static final int IP_AND_UDP_HEADER_BYTES = 48;

    static Sizes of(int ranks) throws TransportUnavailableException {
        int share = Integer.highestOneBit(LOG_BUDGET_BYTES / TERMS_PER_PEER / Math.max(1, ranks - 1));
        try (var probe = DatagramChannel.open()) {
            probe.setOption(StandardSocketOptions.SO_RCVBUF, WANTED_SOCKET_BYTES);
            probe.setOption(StandardSocketOptions.SO_SNDBUF, WANTED_SOCKET_BYTES);
            return new Sizes(
                    Math.clamp(share, MIN_TERM_BYTES, MAX_TERM_BYTES),
                    Math.min(WANTED_SOCKET_BYTES, probe.getOption(StandardSocketOptions.SO_RCVBUF)),
                    Math.min(WANTED_SOCKET_BYTES, probe.getOption(StandardSocketOptions.SO_SNDBUF)));
        } catch (IOException e) {
            throw new TransportUnavailableException("cannot open a UDP socket: " + e.getMessage(), e);
        }
    }

    /** How much one sender may have under way. */
    int windowBytes() {
        return Math.min(termBytes / 2, receiveBytes);
    }

    /** The longest datagram that crosses a path unfragmented. */
    int datagramBytes(NetPath path) {
        int bytes = Math.min(
                path.mtu() - IP_AND_UDP_HEADER_BYTES, path.direct() ? MAX_DATAGRAM_BYTES : ROUTED_DATAGRAM_BYTES);
        bytes = Math.min(bytes, Math.min(termBytes / 8, Math.min(receiveBytes, sendBytes) / 2));
        return Math.max(MIN_DATAGRAM_BYTES, bytes & -32);
    }

    String describe() {
        String text = "socket buffer: " + (receiveBytes >> 10) + " KiB";
        return receiveBytes < WANTED_SOCKET_BYTES
                ? text + "; raise net.core.rmem_max to " + WANTED_SOCKET_BYTES + " for full speed"
                : text;
    }
}
