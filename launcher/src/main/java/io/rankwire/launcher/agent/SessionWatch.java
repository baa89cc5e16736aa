package io.rankwire.launcher.agent;

import io.rankwire.internal.bootstrap.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Notices that the ssh session which started this agent is cut off, which sshd may not for hours.
 *
 * <p>Silence from {@code jrun} proves nothing, as it may be paused. So the agent sends a little now and then, and asks
 * Linux whether the other kernel still acknowledges it.
 */
final class SessionWatch {
    private static final int CHECKS = 5;
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int RETRANSMISSIONS = 6;
    private static final int UNANSWERED_PROBES = 8;

    private SessionWatch() {}

    static void start(Duration timeout, Runnable heartbeat, Runnable cutOff) {
        // The client's address and port, then the server's.
        String[] session = System.getenv().getOrDefault("SSH_CONNECTION", "").split(" ", -1);
        if (session.length != 4) return;
        String local = ":%04X".formatted(Integer.parseInt(session[3]));
        String remote = ":%04X".formatted(Integer.parseInt(session[1]));
        long intervalMs = Math.max(1_000, timeout.toMillis() / CHECKS);
        Daemons.start("jrun-heartbeat", () -> {
            while (Daemons.sleep(intervalMs)) heartbeat.run();
        });
        Daemons.start("jrun-session-watch", () -> {
            for (int stalls = 0; stalls < CHECKS; stalls = isStalled(local, remote) ? stalls + 1 : 0) {
                if (!Daemons.sleep(intervalMs)) return;
            }
            cutOff.run();
        });
    }

    private static boolean isStalled(String localPort, String remotePort) {
        for (String table : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
            try {
                for (String line : Files.readAllLines(Path.of(table))) {
                    String[] row = line.strip().split(" +", -1);
                    if (!row[LOCAL].endsWith(localPort) || !row[REMOTE].endsWith(remotePort)) continue;
                    return !row[RETRANSMISSIONS].matches("0+") || !row[UNANSWERED_PROBES].equals("0");
                }
            } catch (IOException notLinux) {
                return false;
            }
        }
        return false;
    }
}
