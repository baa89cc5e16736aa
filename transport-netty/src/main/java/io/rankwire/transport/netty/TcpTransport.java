package io.rankwire.transport.netty;

import io.rankwire.internal.net.Directory;
import io.rankwire.internal.net.NetPath;
import io.rankwire.internal.net.Watcher;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.Provable;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;
import io.rankwire.transport.netty.socket.EpollSockets;
import io.rankwire.transport.netty.socket.NioSockets;
import io.rankwire.transport.netty.socket.Sockets;
import io.rankwire.transport.netty.socket.Tls;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's TCP: a listening socket, and a connection for each rail in use, all driven by the calling thread. */
final class TcpTransport implements Transport, Provable {
    private static final double LOOPBACK_LATENCY_NS = 8_000;
    private static final double NETWORK_LATENCY_NS = 20_000;
    private static final double OVERHEAD_NS = 3_000;

    /** About what one core encrypts and sends. Both ends must count the same, whatever their engines. */
    private static final double TLS_BYTES_PER_NS = 2;

    /** How often time-outs and retries are looked at while a connection is being made, and otherwise. */
    private static final long BUSY_TICK_NS = 10_000_000;

    private static final long CALM_TICK_NS = 1_000_000_000;

    /** A port that the system chose for one address may be taken on another. */
    private static final int MAX_CHOICES = 16;

    private final TransportContext context;
    private final Directory directory;
    private final Sockets sockets;
    private final Traffic traffic;
    private final Lanes lanes;
    private final Connector connector;
    private final Lookout lookout;
    private final Watcher watcher;
    private final boolean boring;
    private @Nullable Tls tls;
    private int port;
    private long lastTickNs;
    private long lastCheckNs;
    private boolean closed;

    private TcpTransport(TransportContext context, Settings settings, boolean epoll, boolean boring)
            throws IOException, TransportUnavailableException {
        this.context = context;
        this.boring = boring;
        directory = new Directory(context);
        Duration hostTimeout = settings.get(JobSettings.HOST_TIMEOUT);
        sockets = epoll ? new EpollSockets(hostTimeout, context::wake) : new NioSockets(hostTimeout, context::wake);
        traffic = new Traffic(context, directory, sockets, this::onSevered);
        lanes = new Lanes(directory, traffic);
        connector = new Connector(context, directory, sockets, lanes, hostTimeout.toNanos());
        lookout = new Lookout(connector, hostTimeout);
        watcher = sockets.watcher();
        lastTickNs = context.nanoTime();
        lastCheckNs = lastTickNs;
    }

    /** {@code boring} allows BoringSSL, where it loads. */
    static Transport open(TransportContext context, boolean epoll, boolean boring)
            throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(context.settings());
        try {
            var transport = new TcpTransport(context, settings, epoll, boring);
            transport.listen(settings.get(JobSettings.PORT_RANGE));
            return transport;
        } catch (IOException e) {
            throw new TransportUnavailableException(String.valueOf(e.getMessage()), e);
        }
    }

    private void listen(PortRange ports) throws IOException {
        boolean any = ports.isAny();
        for (int attempt = 0; port == 0; attempt++) {
            try {
                port = sockets.listen(
                        directory.listenAddresses(), any ? 0 : ports.first() + attempt, connector::acceptCallers);
            } catch (IOException e) {
                if (attempt < (any ? MAX_CHOICES : ports.last() - ports.first())) continue;
                close();
                throw new IOException(
                        "cannot listen on port " + ports + " (" + e.getMessage() + "); "
                                + JobSettings.PORT_RANGE.variable()
                                + " needs a port for each rank of a host, and one more",
                        e);
            }
        }
    }

    @Override
    public byte[] address() {
        return connector.address(port);
    }

    @Override
    public void meet(List<byte[]> addresses) throws TransportUnavailableException {
        directory.meet(addresses);
        connector.meet(addresses);
        if (!directory.needsTls()) return;
        try {
            tls = boring ? Tls.quickest(context.secret()) : Tls.ofJdk(context.secret());
            connector.encryptWith(tls);
        } catch (IOException e) {
            throw new TransportUnavailableException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public List<String> pathsTo(int peer) {
        return directory.pathsTo(peer);
    }

    @Override
    public Trial ask(int peer, String path) {
        return new Knock(sockets, directory.rail(peer, path), directory.port(peer));
    }

    @Override
    public boolean hasSparePaths(int peer) {
        return directory.hasSparePaths(peer);
    }

    @Override
    public boolean noticesSilence() {
        return true;
    }

    @Override
    public void drop(int host, String path) {
        directory.drop(host, path);
    }

    @Override
    public List<LaneCost> reach(int peer) {
        List<LaneCost> costs = new ArrayList<>();
        for (NetPath path : directory.rails(peer)) {
            double latencyNs = path.isLoopback() ? LOOPBACK_LATENCY_NS : NETWORK_LATENCY_NS;
            double bytesPerNs =
                    directory.needsTls(peer) ? directory.bytesPerNs(peer, path, TLS_BYTES_PER_NS) : path.bytesPerNs();
            costs.add(new LaneCost(
                    latencyNs, OVERHEAD_NS, bytesPerNs, path.local().name()));
        }
        return costs;
    }

    @Override
    public Lane open(int peer, int rail) {
        TcpLane lane = lanes.get(peer, rail);
        if (lane.state() == TcpLane.State.UNCONNECTED) connector.connect(lane, Dial.Occasion.FIRST_USE);
        return lane;
    }

    @Override
    public int poll(FrameSink sink) {
        long nowNs = context.nanoTime();
        if (nowNs - lastTickNs >= BUSY_TICK_NS) tick(nowNs);
        return traffic.poll(sink, nowNs);
    }

    @Override
    public boolean needsPoll() {
        return traffic.holdsOutput() || traffic.hasListed() || connector.isDialling();
    }

    @Override
    public boolean drained() {
        boolean drained = true;
        long nowNs = context.nanoTime();
        for (TcpLane lane : lanes.all()) drained &= lane.drained(nowNs);
        return drained;
    }

    @Override
    public long arm() {
        if (traffic.hasListed()) return 0;
        watcher.arm();
        return connector.isDialling() ? BUSY_TICK_NS : CALM_TICK_NS;
    }

    @Override
    public void disarm() {
        watcher.disarm();
        traffic.sweepNext();
    }

    @Override
    public void disconnect(int peer) {
        for (TcpLane lane : lanes.shutOut(peer)) {
            connector.stopDialling(lane);
            lane.close(Frames.GIVEN_UP);
        }
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;

        connector.close();
        for (TcpLane lane : lanes.all()) lane.close(Frames.CLOSING);
        traffic.close();
        sockets.close();
        if (tls != null) tls.close();
    }

    private void tick(long nowNs) {
        lastTickNs = nowNs;
        connector.onTick(nowNs);
        if (nowNs - lastCheckNs < CALM_TICK_NS) return;
        lastCheckNs = nowNs;
        for (int i = 0; i < lanes.all().size(); i++) {
            lookout.check(lanes.all().get(i), nowNs);
            lanes.all().get(i).tidy();
        }
    }

    private void onSevered(TcpLane lane) {
        lookout.onSevered(lane);
    }
}
