package io.rankwire.transport.aeron;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.RethrowingErrorHandler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.exceptions.AeronException;
import io.aeron.logbuffer.LogBufferDescriptor;
import io.rankwire.internal.net.ChannelWatcher;
import io.rankwire.internal.net.Directory;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.PortRange;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.NoOpLock;
import org.jspecify.annotations.Nullable;

/**
 * An Aeron driver and its one client. Neither has a thread: they run when they are invoked. Only {@link #invoke} and {@link
 * #invokeClient} may be called outside the {@link Shelter}.
 */
@SuppressWarnings("NullAway.Init") // start() sets the fields.
final class Driver implements AutoCloseable {
    /** Aeron takes silence for death, and a rank may be paused for any time. {@link HostWatch} judges instead. */
    private static final Duration NEVER = Duration.ofDays(3650);

    /** A command takes a few passes, none of which waits for anything. */
    private static final int PASSES_PER_COMMAND = 1000;

    record Outbound(ExclusivePublication publication, Outlet outlet) {}

    final Pass pass = new Pass();

    /** The thread that an error has thrown out of Aeron's code, if any. */
    @Nullable
    Thread struck;

    private final LogFiles logs;
    private final Sizes sizes;
    private final ChannelWatcher watcher;
    private Agent media;
    private Aeron client;
    private Subscription subscription;
    private Inlet inlet;
    private Outlet newestOutlet;
    private int newestTermId;
    private String lastError = "no reason given";

    Driver(LogFiles logs, Sizes sizes, ChannelWatcher watcher) {
        this.logs = logs;
        this.sizes = sizes;
        this.watcher = watcher;
    }

    /** {@code lanes} is the most that there can be. */
    void start(Inlet.Gate gate, int lanes) {
        var assembly = new Assembly(driverContext(gate), lanes);
        media = assembly.startDriver(logs, this::onError);
        // The default handler exits the JVM.
        client = assembly.startClient(new Aeron.Context()
                .errorHandler(this::onError)
                .subscriberErrorHandler(RethrowingErrorHandler.INSTANCE)
                .useConductorAgentInvoker(true)
                .clientLock(NoOpLock.INSTANCE)
                .driverTimeoutMs(NEVER.toMillis()));
    }

    /** Returns the port. */
    int listen(Directory directory, PortRange ports, int streamId) throws IOException {
        InetAddress address = directory.listenAddresses().getFirst();
        if (address.isAnyLocalAddress()) {
            boolean ipv6 = directory.devices().stream().anyMatch(device -> device.address() instanceof Inet6Address);
            address = InetAddress.getByAddress(new byte[ipv6 ? 16 : 4]);
        }
        for (int port = ports.first(); subscription == null; port++) {
            try {
                // Each port that the driver tries in vain keeps one of its few counters for a second.
                try (var probe = DatagramChannel.open()) {
                    probe.bind(new InetSocketAddress(address, port));
                }
                long command = client.asyncAddSubscription(channel(address, port), streamId);
                subscription = complete(() -> client.getSubscription(command));
            } catch (IOException e) {
                if (port < ports.last()) continue;
                throw new IOException(
                        "cannot listen on UDP port " + ports + "; " + JobSettings.PORT_RANGE.variable()
                                + " needs a port for each rank of a host (" + e.getMessage() + ")",
                        e);
            }
        }
        complete(() -> inlet.receiveDatagramChannel());
        watcher.watch(inlet.receiveDatagramChannel(), SelectionKey.OP_READ);
        return ((InetSocketAddress) inlet.receiveDatagramChannel().getLocalAddress()).getPort();
    }

    Outbound publish(InetSocketAddress to, int datagramBytes, Keys keys, int laneId) throws IOException {
        newestTermId = keys.initialTermId(laneId);
        String uri = channel(to.getAddress(), to.getPort()) + "|mtu=" + datagramBytes + "|session-id="
                + keys.sessionId(laneId) + "|term-length=" + sizes.termBytes() + "|init-term-id=" + newestTermId
                + "|term-id=" + newestTermId + "|term-offset=0";
        long command = client.asyncAddExclusivePublication(uri, keys.streamId());
        ExclusivePublication publication = complete(() -> client.getExclusivePublication(command));
        watcher.watch(complete(() -> newestOutlet.receiveDatagramChannel()), SelectionKey.OP_READ);
        return new Outbound(publication, newestOutlet);
    }

    Image awaitImage(int sessionId) throws IOException {
        return complete(() -> subscription.imageBySessionId(sessionId));
    }

    /** Once the client has mapped the logs that were made. */
    void tidy() {
        logs.releaseFiles();
    }

    /** One pass of the driver's sender, receiver and conductor, in that order. */
    int invoke() {
        return invoke(media);
    }

    void invokeClient() {
        invoke(client.conductorAgentInvoker().agent());
    }

    @Override
    public void close() {
        CloseHelper.quietClose(client);
        if (media != null) CloseHelper.quietClose(media::onClose);
        logs.close();
    }

    /**
     * Not through Agrona's {@code AgentInvoker}. That stops an agent for good if its thread is interrupted, and logs an
     * error before passing it on, for which an overflowed stack or a full heap has no room.
     */
    private int invoke(Agent agent) {
        try {
            return agent.doWork();
        } catch (Exception e) {
            onError(e);
            return 0;
        } catch (Error e) {
            struck = Thread.currentThread();
            throw e;
        }
    }

    /** Runs driver and client, with no new input, until a result is there. */
    private <T> T complete(Supplier<@Nullable T> result) throws IOException {
        pass.readsData = false;
        try {
            for (int passes = 0; passes < PASSES_PER_COMMAND; passes++) {
                invoke();
                invokeClient();
                T value = result.get();
                if (value != null) return value;
            }
            throw new IOException(lastError);
        } catch (AeronException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private MediaDriver.Context driverContext(Inlet.Gate gate) {
        return new MediaDriver.Context()
                .threadingMode(ThreadingMode.INVOKER)
                .asyncTaskExecutorThreads(0)
                .dirDeleteOnShutdown(false) // The folder that it names is not this driver's.
                .filePageSize(LogBufferDescriptor.PAGE_MIN_SIZE)
                .publicationTermBufferLength(sizes.termBytes())
                .initialWindowLength(sizes.windowBytes())
                .socketRcvbufLength(sizes.receiveBytes())
                .socketSndbufLength(sizes.sendBytes())
                .clientLivenessTimeoutNs(NEVER.toNanos())
                .imageLivenessTimeoutNs(NEVER.toNanos())
                .publicationConnectionTimeoutNs(NEVER.toNanos())
                .publicationUnblockTimeoutNs(2 * NEVER.toNanos())
                .reResolutionCheckIntervalNs(0)
                .receiveChannelEndpointSupplier((channel, dispatcher, status, context) -> {
                    inlet = new Inlet(channel, dispatcher, status, context, pass, gate);
                    return inlet;
                })
                .sendChannelEndpointSupplier((channel, status, context) -> {
                    newestOutlet = new Outlet(channel, status, context, pass, newestTermId);
                    return newestOutlet;
                });
    }

    /** An exception that matters also fails a command, which then reports it. */
    private void onError(Throwable error) {
        if (error instanceof Error fatal) throw fatal;
        lastError = error.toString();
    }

    private static String channel(InetAddress address, int port) {
        String host = address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        return "aeron:udp?endpoint=" + host + ":" + port;
    }
}
