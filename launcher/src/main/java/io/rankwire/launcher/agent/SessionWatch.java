package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Silence;
import io.rankwire.internal.control.SocketTable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;

/**
 * Notices that the ssh session which started this agent is cut off, which sshd may not for hours.
 *
 * <p>Silence from {@code jrun} proves nothing, as it may be paused. So the agent sends a little now and then, and asks
 * Linux whether the other kernel still acknowledges it.
 */
final class SessionWatch {
    private static final long MIN_INTERVAL_MS = 1_000;

    private SessionWatch() {}

    static void start(Duration timeout, Runnable heartbeat, Runnable cutOff) {
        // The client's address and port, then the server's.
        String[] session = System.getenv().getOrDefault("SSH_CONNECTION", "").split(" ", -1);
        if (session.length != 4) return;
        InetSocketAddress client;
        int serverPort;
        try {
            client = new InetSocketAddress(InetAddress.ofLiteral(session[0]), Integer.parseInt(session[1]));
            serverPort = Integer.parseInt(session[3]);
        } catch (IllegalArgumentException notOverTcp) {
            return;
        }
        long intervalMs = Math.max(MIN_INTERVAL_MS, timeout.toMillis() / 10);
        Daemons.start("jrun-heartbeat", () -> {
            while (Daemons.sleep(intervalMs)) heartbeat.run();
        });
        Daemons.start("jrun-session-watch", () -> {
            var silence = new Silence(timeout);
            while (Daemons.sleep(intervalMs)) {
                int unanswered = new SocketTable().find(serverPort, client).unanswered();
                if (silence.isCutOff(unanswered, System.nanoTime())) cutOff.run();
            }
        });
    }
}
