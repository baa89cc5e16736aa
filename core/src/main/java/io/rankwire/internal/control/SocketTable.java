package io.rankwire.internal.control;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Linux's TCP connections at one moment, for sockets whose descriptor is the JDK's or another process's. */
public final class SocketTable {
    // The columns of /proc/net/tcp.
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int QUEUES = 4;
    private static final int RETRANSMISSIONS = 6;
    private static final int PROBES = 8;

    /** The last four bytes of an address, a colon and a port, in hex: the same for IPv4 whether mapped or not. */
    private static final int ENDPOINT_CHARS = 13;

    private static final Row ABSENT = new Row(false, 0);

    private final Map<String, Row> rows = new HashMap<>();

    /**
     * One connection.
     *
     * @param sending whether it holds bytes that the other kernel has not acknowledged
     * @param unanswered the retransmissions or probes since that kernel last answered
     */
    public record Row(boolean sending, int unanswered) {}

    /** Reads the table, which is empty on other systems. */
    public SocketTable() {
        for (String file : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
            try {
                Files.readAllLines(Path.of(file)).stream().skip(1).forEach(this::add);
            } catch (IOException notOnThisSystem) {
                // Then its connections are left to the kernel's own limits.
            }
        }
    }

    public Row find(int localPort, InetSocketAddress remote) {
        byte[] address = remote.getAddress().getAddress();
        int tail = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()).getInt(address.length - Integer.BYTES);
        return rows.getOrDefault(":%04X%08X:%04X".formatted(localPort, tail, remote.getPort()), ABSENT);
    }

    private void add(String line) {
        String[] row = line.strip().split(" +", -1);
        String key = row[LOCAL].substring(row[LOCAL].indexOf(':'))
                + row[REMOTE].substring(row[REMOTE].length() - ENDPOINT_CHARS);
        int unanswered = Math.max(Integer.parseInt(row[RETRANSMISSIONS], 16), Integer.parseInt(row[PROBES]));
        rows.put(key, new Row(!row[QUEUES].startsWith("00000000:"), unanswered));
    }
}
