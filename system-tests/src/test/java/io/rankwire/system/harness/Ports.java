package io.rankwire.system.harness;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Loopback ports for a process that has yet to start. */
public final class Ports {
    /** Below the ports that Linux picks by itself, which another test's job could be given meanwhile. */
    private static final int FIRST = 24_000;

    private static final int END = 32_000;

    private static int next = FIRST;

    private Ports() {}

    /** One that is free now, and that no other test gets. */
    public static synchronized int free() throws IOException {
        while (next < END) {
            try (var socket = new ServerSocket(next++, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // The next may be free.
            }
        }
        throw new BindException("no free port from " + FIRST + " to " + END);
    }
}
