package io.rankwire.transport.aeron;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.RethrowingErrorHandler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.exceptions.AeronException;
import io.aeron.exceptions.RegistrationException;
import io.rankwire.internal.net.Directory;
import io.rankwire.internal.net.SelectorSource;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.PortRange;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.NoOpIdleStrategy;
import org.agrona.concurrent.NoOpLock;
import org.jspecify.annotations.Nullable;

/** An Aeron driver and its one client. Neither has a thread: they run when they are invoked. */
@SuppressWarnings("NullAway.Init") // start() sets the fields.
final class Driver implements AutoCloseable {
    /** Aeron takes silence for death, and a rank may be paused for any time. {@link HostWatch} judges instead. */
    private static final Duration NEVER = Duration.ofDays(3650);

    /** A command takes a few passes, none of which waits for anything. */
    private static final int PASSES_PER_COMMAND = 1000;

    record Outbound(ExclusivePublication publication, Outlet outlet) {}

    final Pass pass = new Pass();
    private final Folder folder;
    private final Sizes sizes;
    private final SelectorSource source;
    private MediaDriver media;
    private AgentInvoker invoker;
    private Aeron client;
    private Subscription subscription;
    private Inlet inlet;
    private Outlet newestOutlet;
    private int newestTermId;
    private String lastError = "no reason given";

    Driver(Folder folder, Sizes sizes, SelectorSource source) {
        this.folder = folder;
        this.sizes = sizes;
        this.source = source;
    }

    void start(Inlet.Gate gate) throws IOException {
        var driverContext = driverContext(gate);
        // The default handler exits the JVM.
        var clientContext = new Aeron.Context()
                .errorHandler(this::onError)
                .subscriberErrorHandler(RethrowingErrorHandler.INSTANCE)
                .aeronDirectoryName(folder.driverPath().toString())
                .useConductorAgentInvoker(true)
                .clientLock(NoOpLock.INSTANCE)
                .awaitingIdleStrategy(NoOpIdleStrategy.INSTANCE)
                .driverTimeoutMs(NEVER.toMillis());
        try {
            folder.create();
            media = MediaDriver.launch(driverContext);
            invoker = media.sharedAgentInvoker();
            invoke();
            client = Aeron.connect(clientContext.driverAgentInvoker(invoker));
        } finally {
            folder.remove();
        }
    }

    /** Returns the port. */
    int listen(Directory directory, PortRange ports, int streamId) throws IOException {
        InetAddress address = directory.listenAddress(0).getAddress();
        if (address.isAnyLocalAddress()) {
            boolean ipv6 = directory.devices().stream().anyMatch(device -> device.address() instanceof Inet6Address);
            address = InetAddress.getByAddress(new byte[ipv6 ? 16 : 4]);
        }
        for (int port = ports.first(); subscription == null; port++) {
            try {
                subscription = client.addSubscription(channel(address, port), streamId);
            } catch (RegistrationException e) {
                if (port < ports.last()) continue;
                throw new IOException(
                        "cannot listen on UDP port " + ports + "; " + JobSettings.PORT_RANGE.variable()
                                + " needs a port for each rank of a host (" + e.getMessage() + ")",
                        e);
            }
        }
        complete(() -> inlet.receiveDatagramChannel());
        source.watch(inlet.receiveDatagramChannel(), SelectionKey.OP_READ);
        return ((InetSocketAddress) inlet.receiveDatagramChannel().getLocalAddress()).getPort();
    }

    Outbound publish(InetSocketAddress to, int datagramBytes, Keys keys, int laneId) throws IOException {
        newestTermId = keys.initialTermId(laneId);
        String uri = channel(to.getAddress(), to.getPort()) + "|mtu=" + datagramBytes + "|session-id="
                + keys.sessionId(laneId) + "|term-length=" + sizes.termBytes() + "|init-term-id=" + newestTermId
                + "|term-id=" + newestTermId + "|term-offset=0";
        folder.create();
        long command = client.asyncAddExclusivePublication(uri, keys.streamId());
        ExclusivePublication publication = complete(() -> client.getExclusivePublication(command));
        source.watch(complete(() -> newestOutlet.receiveDatagramChannel()), SelectionKey.OP_READ);
        return new Outbound(publication, newestOutlet);
    }

    /** Before the driver sees a new stream. {@link #tidy} must follow once its image is there. */
    void prepareForImage() throws IOException {
        folder.create();
    }

    Image awaitImage(int sessionId) throws IOException {
        return complete(() -> subscription.imageBySessionId(sessionId));
    }

    void tidy() {
        folder.remove();
    }

    /** One pass of the driver's sender, receiver and conductor, in that order. */
    int invoke() {
        // A pass that admits a stream maps its log, and an interrupt would close that file.
        boolean interrupted = Thread.interrupted();
        try {
            return invoker.invoke();
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    void invokeClient() {
        client.conductorAgentInvoker().invoke();
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(client, media);
        folder.remove();
    }

    /** Runs driver and client, with no new input, until a result is there. */
    private <T> T complete(Supplier<@Nullable T> result) throws IOException {
        boolean interrupted = Thread.interrupted(); // It would close the file that is being mapped.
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
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    private MediaDriver.Context driverContext(Inlet.Gate gate) {
        return new MediaDriver.Context()
                .aeronDirectoryName(folder.driverPath().toString())
                .threadingMode(ThreadingMode.INVOKER)
                .asyncTaskExecutorThreads(0)
                .errorHandler(this::onError)
                .dirDeleteOnStart(true)
                .warnIfDirectoryExists(false)
                .performStorageChecks(false)
                .termBufferSparseFile(true)
                .publicationTermBufferLength(sizes.termBytes())
                .initialWindowLength(sizes.windowBytes())
                .socketRcvbufLength(sizes.receiveBytes())
                .socketSndbufLength(sizes.sendBytes())
                .clientLivenessTimeoutNs(NEVER.toNanos())
                .imageLivenessTimeoutNs(NEVER.toNanos())
                .publicationConnectionTimeoutNs(NEVER.toNanos())
                .publicationUnblockTimeoutNs(2 * NEVER.toNanos())
                .reResolutionCheckIntervalNs(0)
                .counterValuesBufferLength(4 << 20)
                .receiveChannelEndpointSupplier((channel, dispatcher, status, context) -> {
                    inlet = new Inlet(channel, dispatcher, status, context, pass, gate);
                    return inlet;
                })
                .sendChannelEndpointSupplier((channel, status, context) -> {
                    newestOutlet = new Outlet(channel, status, context, pass, newestTermId);
                    return newestOutlet;
                });
    }

    /** An error that matters also fails a command, which then reports it. */
    private void onError(Throwable error) {
        lastError = error.toString();
    }

    private static String channel(InetAddress address, int port) {
        String host = address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        return "aeron:udp?endpoint=" + host + ":" + port;
    }
}
