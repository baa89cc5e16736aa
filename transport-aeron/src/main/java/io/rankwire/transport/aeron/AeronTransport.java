package io.rankwire.transport.aeron;

import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.net.ChannelWatcher;
import io.rankwire.internal.net.Directory;
import io.rankwire.internal.net.NetPath;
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
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.CloseHelper;

/** One rank's Aeron: a socket for all that arrives and a publication for each rail in use, driven by the caller. */
final class AeronTransport implements Transport, Provable {
    private static final double LOOPBACK_LATENCY_NS = 8_000;
    private static final double NETWORK_LATENCY_NS = 20_000;
    private static final double OVERHEAD_NS = 3_000;
    private static final double COPY_BYTES_PER_NS = 2;

    /** A pass reads one datagram, and sends one on each lane. */
    private static final int PASSES_PER_POLL = 8;

    /** How often the peers' flow control and requests to resend are read, unless output waits for them. */
    private static final long CONTROL_NS = 40_000;

    /** For so long after data has moved, a sleeping rank keeps the timers for lost datagrams closely. */
    private static final long RECENT_NS = 40_000_000;

    private static final long SHORT_SLEEP_NS = 2_000_000;
    private static final long LONG_SLEEP_NS = 100_000_000;
    private static final long WARNING_NS = 120_000_000_000L;

    /** Closing takes milliseconds. Past this it is left to finish by itself. */
    private static final long CLOSE_MS = 2_000;

    /** Counts the polls. */
    long polls;

    private final TransportContext context;
    private final Directory directory;
    private final long hostTimeoutNs;
    private final Sizes sizes;
    private final byte[] nonce = Secrets.random();

    private final Shelter shelter;
    private final Driver driver;
    private final Switchboard switchboard;
    private final ChannelWatcher watcher;
    private List<byte[]> addresses = List.of();
    private int port;
    private boolean holdsOutput;
    private boolean connecting;
    private boolean unsettled;
    private boolean warned;
    private int datagramsSeen;
    private long activeNs;
    private long controlNs;
    private long checkedNs;

    private AeronTransport(TransportContext context, Settings settings, Shelter shelter)
            throws IOException, TransportUnavailableException {
        this.context = context;
        this.shelter = shelter;
        directory = Directory.withOneSocket(context);
        hostTimeoutNs = settings.get(JobSettings.HOST_TIMEOUT).toNanos();
        sizes = Sizes.of(context.size());
        LogFiles logs = LogFiles.of(settings, shelter);
        watcher = ChannelWatcher.open(context::wake);
        driver = new Driver(logs, sizes, watcher);
        switchboard = new Switchboard(this, context, directory, driver, sizes, this::keysOf);

        checkedNs = context.nanoTime();
        controlNs = checkedNs;
        activeNs = checkedNs;
    }

    static Transport open(TransportContext context) throws TransportUnavailableException {
        var shelter = new Shelter("rankwire-aeron-setup-" + context.rank());
        return shelter.call(() -> start(context, shelter));
    }

    private static Transport start(TransportContext context, Shelter shelter) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(context.settings());
        AeronTransport transport = null;
        try {
            transport = new AeronTransport(context, settings, shelter);
            transport.listen(settings.get(JobSettings.PORT_RANGE));
            return transport;
        } catch (IOException | RuntimeException e) {
            if (transport != null) transport.release();
            throw new TransportUnavailableException("cannot start Aeron: " + e, e);
        }
    }

    private void listen(PortRange ports) throws IOException {
        // No two rails to a peer share a device.
        driver.start(
                switchboard,
                (context.size() - 1) * Math.max(1, directory.devices().size()));
        driver.pass.echo = keysOf(context.rank()).echo();
        port = driver.listen(directory, ports, keysOf(context.rank()).streamId());
    }

    @Override
    public byte[] address() {
        byte[] entry = directory.entry(port);
        return ByteBuffer.allocate(entry.length + nonce.length)
                .put(entry)
                .put(nonce)
                .array();
    }

    @Override
    public void meet(List<byte[]> all) throws TransportUnavailableException {
        directory.meet(all);
        addresses = all;
    }

    @Override
    public List<String> pathsTo(int peer) {
        return directory.pathsTo(peer);
    }

    @Override
    public Trial ask(int peer, String path) {
        var address = new InetSocketAddress(directory.rail(peer, path).remote().address(), directory.port(peer));
        return new Echo(address, keysOf(peer));
    }

    @Override
    public boolean hasSparePaths(int peer) {
        return directory.hasSparePaths(peer);
    }

    @Override
    public boolean noticesSilence() {
        return false;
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
            // Each datagram takes a system call.
            double limit = Math.min(COPY_BYTES_PER_NS, path.mtu() / OVERHEAD_NS);
            costs.add(new LaneCost(
                    latencyNs,
                    OVERHEAD_NS,
                    directory.bytesPerNs(peer, path, limit),
                    path.local().name()));
        }
        return costs;
    }

    @Override
    public void start() {
        driver.pass.echo = null;
    }

    @Override
    public Lane open(int peer, int rail) {
        return switchboard.lane(peer, rail);
    }

    @Override
    public int poll(FrameSink sink) {
        polls++;
        Pass pass = driver.pass;
        pass.nowNs = context.nanoTime();
        int before = pass.datagrams;
        int work = 0;
        for (int passes = 0; passes < PASSES_PER_POLL; passes++) {
            pass.readsData = true;
            pass.readsControl = holdsOutput || connecting || pass.nowNs - controlNs >= CONTROL_NS;
            if (pass.readsControl) controlNs = pass.nowNs;
            unsettled = driver.invoke() > 0;
            if (switchboard.hasWork()) {
                shelter.run(switchboard::connect);
                activeNs = pass.nowNs;
                unsettled = true;
            }
            work += pollLanes(sink);
            if (work > 0 || !unsettled) break;
        }
        if (pass.datagrams != datagramsSeen) activeNs = pass.nowNs;
        datagramsSeen = pass.datagrams;
        if (pass.nowNs - checkedNs >= HostWatch.INTERVAL_NS) checkHosts();
        if (work == 0 && !unsettled) work = reportFailures(sink);
        return work + pass.datagrams - before;
    }

    @Override
    public boolean needsPoll() {
        return holdsOutput || connecting || switchboard.hasWork();
    }

    @Override
    public boolean drained() {
        boolean drained = true;
        for (AeronLane lane : switchboard.lanes) drained &= lane.drained();
        return drained;
    }

    @Override
    public long arm() {
        if (unsettled || switchboard.hasWork()) return 0;
        watcher.arm();
        boolean recent = driver.pass.datagrams != datagramsSeen || context.nanoTime() - activeNs < RECENT_NS;
        return recent ? SHORT_SLEEP_NS : LONG_SLEEP_NS;
    }

    @Override
    public void disarm() {
        watcher.disarm();
        controlNs = driver.pass.nowNs - CONTROL_NS;
    }

    @Override
    public void disconnect(int peer) {
        switchboard.mute(peer);
    }

    @Override
    public void close() {
        // An overflow can leave a socket's lock with the thread that it struck. That thread can take it again, and no
        // other.
        if (Thread.currentThread().equals(driver.struck)) shelter.runHere(this::release);
        else shelter.runAtMost(CLOSE_MS, this::release);
    }

    /** A lane has frames that only a later pass will send. */
    void onOutputHeld() {
        holdsOutput = true;
        unsettled = true;
    }

    private void release() {
        watcher.close();
        for (AeronLane lane : switchboard.lanes) lane.watch.close();
        CloseHelper.quietClose(driver);
    }

    private int pollLanes(FrameSink sink) {
        List<AeronLane> lanes = switchboard.lanes;
        int work = 0;
        for (int i = 0; i < lanes.size(); i++) work += lanes.get(i).poll(sink);
        holdsOutput = false;
        connecting = false;
        for (int i = 0; i < lanes.size(); i++) {
            holdsOutput |= lanes.get(i).holdsOutput();
            connecting |= lanes.get(i).isConnecting();
        }
        return work;
    }

    private int reportFailures(FrameSink sink) {
        int reported = 0;
        for (int i = 0; i < switchboard.lanes.size(); i++)
            reported += switchboard.lanes.get(i).reportFailure(sink) ? 1 : 0;
        return reported;
    }

    private void checkHosts() {
        checkedNs = driver.pass.nowNs;
        driver.invokeClient();
        switchboard.retryUnrouted();
        for (AeronLane lane : switchboard.lanes) {
            if (lane.watch.check(lane.unheardNs()) > hostTimeoutNs) {
                lane.fail("its host has not answered for " + hostTimeoutNs / 1_000_000_000 + " s"
                        + (lane.obstacle == null ? "" : " (" + lane.obstacle + ")"));
            } else if (lane.isConnecting() && lane.obstacle == null && lane.unheardNs() > WARNING_NS && !warned) {
                warned = true;
                System.getLogger("io.rankwire")
                        .log(
                                System.Logger.Level.WARNING,
                                "rank " + context.rank() + " still waits for rank " + lane.peer + " (" + lane
                                        + "), whose host is up: the rank is paused, or a firewall drops UDP");
            }
        }
    }

    private Keys keysOf(int rank) {
        byte[] address = rank == context.rank() ? nonce : addresses.get(rank);
        return new Keys(context.secret(), Arrays.copyOfRange(address, address.length - nonce.length, address.length));
    }
}
