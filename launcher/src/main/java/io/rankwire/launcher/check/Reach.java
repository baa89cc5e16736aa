package io.rankwire.launcher.check;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.Listener;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.net.NetPath;
import io.rankwire.internal.net.Rails;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;

/**
 * Whether one host can open a TCP connection to another on one rail. As a program it tries all of a rank's rails. It uses
 * only the control plane, so it also works where no job could start.
 *
 * @param rail the near interface and the far address; empty if the hosts have no addresses to pair
 * @param fault empty if the connection was made
 */
public record Reach(int from, int to, String rail, String fault) {
    /** Long enough for two lost SYNs. */
    private static final int CONNECT_MS = 4_000;

    private static final int AT_ONCE = 128;

    public static void main(String[] args) throws IOException, TransportUnavailableException {
        Settings settings = Settings.ofProcess();
        Bootstrap job = Bootstraps.connect(settings);
        List<byte[]> sites = job.exchange(Rails.site(settings));
        List<List<NetPath>> rails = new ArrayList<>();
        for (int peer = 0; peer < job.size(); peer++)
            rails.add(Rails.between(sites.get(job.rank()), sites.get(peer), job.rank() < peer));
        List<byte[]> ports = job.exchange(listen(rails, settings).getBytes(StandardCharsets.UTF_8));
        try (var dialling = Executors.newFixedThreadPool(AT_ONCE)) {
            for (int peer = 0; peer < job.size(); peer++) {
                if (rails.get(peer).isEmpty()) Records.print(job.rank(), peer, "", "they have no addresses to pair");
                String theirs = new String(ports.get(peer), StandardCharsets.UTF_8);
                int to = peer;
                for (NetPath rail : rails.get(peer)) {
                    if (rail.isLoopback()) continue;
                    String name = rail.local().name() + " to "
                            + rail.remote().address().getHostAddress();
                    dialling.execute(() -> Records.print(job.rank(), to, name, dial(rail, theirs)));
                }
            }
        }
        job.exchange(new byte[1]); // All must listen until all have dialled.
        job.close(new byte[0]);
    }

    static Reach of(List<String> fields) {
        return new Reach(
                Integer.parseInt(fields.get(0)), Integer.parseInt(fields.get(1)), fields.get(2), fields.get(3));
    }

    /** Listens on this end of each rail, and returns lines of {@code address port}. Nobody has the listeners' secret. */
    private static String listen(List<List<NetPath>> rails, Settings settings) throws IOException {
        Map<InetAddress, String> lines = new LinkedHashMap<>();
        for (NetPath rail : rails.stream().flatMap(List::stream).toList()) {
            InetAddress own = rail.local().address();
            if (rail.isLoopback() || lines.containsKey(own)) continue;
            // An advertised address may be translated on the way, and so not be this host's.
            InetAddress bound = settings.get(JobSettings.ADVERTISED_ADDRESS).isEmpty()
                    ? own
                    : new InetSocketAddress(0).getAddress();
            var listener =
                    new Listener(bound, settings.get(JobSettings.PORT_RANGE), Secrets.random(), Encryption.NEVER);
            listener.start(Link::close);
            lines.put(own, own.getHostAddress() + " " + listener.port());
        }
        return String.join("\n", lines.values());
    }

    private static String dial(NetPath rail, String ports) {
        String prefix = rail.remote().address().getHostAddress() + " ";
        String line = ports.lines()
                .filter(each -> each.startsWith(prefix))
                .findFirst()
                .orElseThrow();
        int port = Integer.parseInt(line.substring(prefix.length()));
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(rail.remote().address(), port), CONNECT_MS);
            return "";
        } catch (SocketTimeoutException e) {
            return "no answer on port " + port;
        } catch (IOException e) {
            return e.getMessage() + " on port " + port;
        }
    }
}
