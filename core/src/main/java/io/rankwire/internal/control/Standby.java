package io.rankwire.internal.control;

import static java.util.Objects.requireNonNull;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The port on which a rank would take over its coordinator's duties, and the list of all ranks' ports. Since it is open for
 * just as long as the rank is in the job, a call to it also tells whether the rank lives. Thread-safe.
 *
 * <p>An entry of the list is {@code | port 2 | address |}, or empty for a rank that could open none.
 */
final class Standby implements AutoCloseable {
    private final Settings settings;
    private final CompletableFuture<@Nullable Coordinator> coordinator = new CompletableFuture<>();
    private final @Nullable Listener listener;
    private final InetAddress own;

    /** What stands for the addresses of ranks that reached the first coordinator on loopback. */
    private final InetAddress firstHost;

    private volatile List<byte[]> all = List.of();

    /**
     * It listens at the address from which the rank reaches its coordinator, since others can reach that too. If the user has
     * limited the interfaces, it listens on one of those alone.
     */
    Standby(Settings settings, Link link, boolean singleMachine) {
        this.settings = settings;
        firstHost = link.remoteAddress().getAddress();
        Optional<InetAddress> advertised = advertised(settings, singleMachine);
        boolean confined = !singleMachine
                && advertised.isEmpty()
                && !settings.get(NetworkSettings.NET_DEVICES).allowsAll();
        own = advertised.orElse(confined ? allowed(settings, link.localAddress()) : link.localAddress());
        listener = listen(confined, singleMachine, link.secret());
        if (listener != null) listener.start(this::serve);
    }

    private static Optional<InetAddress> advertised(Settings settings, boolean singleMachine) {
        String name = settings.get(JobSettings.ADVERTISED_ADDRESS);
        try {
            return name.isEmpty() || singleMachine ? Optional.empty() : Optional.of(InetAddress.getByName(name));
        } catch (UnknownHostException notYet) {
            return Optional.empty();
        }
    }

    private static InetAddress allowed(Settings settings, InetAddress preferred) {
        try {
            List<String> addresses = Machine.addresses(settings);
            if (addresses.contains(preferred.getHostAddress())) return preferred;
            return addresses.isEmpty() ? InetAddress.getLoopbackAddress() : InetAddress.ofLiteral(addresses.getFirst());
        } catch (IOException noneIsAllowed) {
            return InetAddress.getLoopbackAddress();
        }
    }

    /** A rank that reached its coordinator on loopback is called at that host's other addresses, if the job has several. */
    private @Nullable Listener listen(boolean confined, boolean singleMachine, byte[] secret) {
        try {
            List<InetAddress> addresses = confined || singleMachine
                    ? List.of(own)
                    : own.isLoopbackAddress()
                            ? Machine.listenAddresses(settings)
                            : OpenPort.addressesFor(settings, own.getHostAddress());
            return OpenPort.listen(
                    settings, addresses, settings.get(JobSettings.PORT_RANGE), secret, Handshake.Guests.NONE);
        } catch (IOException noPortLeft) {
            return null; // Another rank will have to take over.
        }
    }

    byte[] entry() {
        if (listener == null) return new byte[0];
        byte[] address = own.getAddress();
        return ByteBuffer.allocate(Character.BYTES + address.length)
                .putChar((char) listener.port())
                .put(address)
                .array();
    }

    void meet(List<byte[]> entries) {
        all = entries;
    }

    /** Null if the rank has none. */
    @Nullable
    InetSocketAddress of(int rank) {
        return rank < all.size() ? decode(all.get(rank), firstHost) : null;
    }

    static @Nullable InetSocketAddress decode(byte[] entry, InetAddress firstHost) {
        if (entry.length == 0) return null;
        try {
            InetAddress address = InetAddress.getByAddress(Arrays.copyOfRange(entry, Character.BYTES, entry.length));
            return new InetSocketAddress(
                    address.isLoopbackAddress() && !firstHost.isLoopbackAddress() ? firstHost : address,
                    ByteBuffer.wrap(entry).getChar());
        } catch (UnknownHostException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    /** Starts a coordinator here, and returns where this process reaches it. */
    InetSocketAddress takeOver(Coordinator.Succession succession) throws IOException {
        Listener port = requireNonNull(listener);
        coordinator.complete(Coordinator.succeed(settings, port, succession));
        return new InetSocketAddress(port.localToken().hosts().getFirst(), port.port());
    }

    /** A caller may have noticed the coordinator's loss a host time-out or two sooner than this rank. */
    private void serve(Link link) {
        long patienceNs = 3 * settings.get(JobSettings.HOST_TIMEOUT).toNanos() + Absence.GRACE_NS;
        Coordinator taken = coordinator
                .copy()
                .completeOnTimeout(null, patienceNs, TimeUnit.NANOSECONDS)
                .join();
        if (taken != null) {
            taken.serve(link);
            return;
        }
        if (!coordinator.isDone() && link.receive() != null)
            link.send(Frame.of(Kind.REFUSED, -1, 0, Coordinator.GIVEN_UP));
        link.close();
    }

    /** A coordinator that has started keeps the port. */
    @Override
    public void close() {
        if (coordinator.complete(null) && listener != null) listener.close();
    }
}
