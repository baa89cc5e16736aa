package io.rankwire.internal.net;

import io.rankwire.internal.control.Machine;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One transport's knowledge of where every rank listens, and of the rails that lead there. */
public final class Directory {
    private static final int VERSION = 2;

    private final TransportContext context;
    private final Encryption encryption;
    private final List<InetAddress> listenAddresses;
    private final Site site;

    /** Whether ranks of this machine must use the first device too. */
    private final boolean offLoopback;

    private final BitSet encrypted = new BitSet();
    private final int[] ports;
    private final List<List<NetPath>> rails = new ArrayList<>();

    /** The ranks of one host have the same rails, but for their side of this rank. */
    private record Side(Site site, boolean higher) {}

    /** For a transport that can listen on several addresses. */
    public Directory(TransportContext context) throws TransportUnavailableException {
        this(context, false);
    }

    private Directory(TransportContext context, boolean oneSocket) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(context.settings());
        this.context = context;
        this.encryption = settings.get(TransportSettings.TLS);
        this.ports = new int[context.size()];
        Site whole = Site.of(context);
        List<InetAddress> allowed = allowedAddresses(context, settings);
        List<InetAddress> outer =
                allowed.stream().filter(address -> !address.isLoopbackAddress()).toList();
        offLoopback = oneSocket
                && allowed.size() > 1
                && !outer.isEmpty()
                && !whole.devices().isEmpty();
        if (offLoopback) {
            Device fastest = whole.devices().getFirst();
            site = new Site(whole.machine(), List.of(fastest));
            // An advertised address may be a NAT's.
            listenAddresses = List.of(outer.contains(fastest.address()) ? fastest.address() : outer.getFirst());
        } else {
            site = whole;
            listenAddresses = oneSocket && allowed.size() > 1 ? List.of(Device.LOOPBACK.address()) : allowed;
        }
    }

    /** For a transport with one socket. If that may not listen everywhere, it serves the fastest allowed interface alone. */
    public static Directory withOneSocket(TransportContext context) throws TransportUnavailableException {
        return new Directory(context, true);
    }

    private static List<InetAddress> allowedAddresses(TransportContext context, Settings settings)
            throws TransportUnavailableException {
        try {
            return context.singleMachine() ? List.of(Device.LOOPBACK.address()) : Machine.listenAddresses(settings);
        } catch (IOException e) {
            throw new TransportUnavailableException("cannot find this host's addresses: " + e.getMessage(), e);
        }
    }

    /** Where to listen, all on one port: on loopback alone if the job has no other machine. */
    public List<InetAddress> listenAddresses() {
        return listenAddresses;
    }

    public List<Device> devices() {
        return site.devices();
    }

    /** What this rank tells the others. */
    public byte[] entry(int port) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeShort(port);
            out.writeByte(encryption.ordinal());
            out.writeBoolean(offLoopback);
            site.writeTo(out);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** Takes every rank's {@link #entry}, which is empty for a rank without this transport. */
    public void meet(List<byte[]> entries) throws TransportUnavailableException {
        Map<Side, List<NetPath>> known = new HashMap<>();
        for (int peer = 0; peer < ports.length; peer++) {
            rails.add(List.of());
            if (entries.get(peer).length == 0) continue;
            try (var in = new DataInputStream(new ByteArrayInputStream(entries.get(peer)))) {
                if (in.readUnsignedByte() != VERSION) throw new IOException("it has another version of Rankwire");
                ports[peer] = in.readUnsignedShort();
                int wish = in.readUnsignedByte();
                if (wish >= Encryption.values().length) throw new IOException("an impossible wish for encryption");
                boolean theirsOffLoopback = in.readBoolean();
                Site theirs = Site.readFrom(in);
                List<Device> devices = theirs.devices();
                // A rank that listens on loopback only is reached there by all, whatever they know of themselves.
                if (site.machine().isEmpty() || theirs.machine().isEmpty()) theirs = site;
                var side = new Side(theirs, peer > context.rank());
                rails.set(peer, known.computeIfAbsent(side, key -> Pairing.rails(site, key.site, key.higher)));
                boolean remote = !site.machine().equals(theirs.machine());
                if (!remote && theirsOffLoopback && !devices.isEmpty())
                    rails.set(peer, List.of(NetPath.within(devices.getFirst().address())));
                encrypted.set(peer, encryption.covers(remote) || Encryption.values()[wish].covers(remote));
            } catch (IOException e) {
                throw new TransportUnavailableException("cannot read the address of rank " + peer + ": " + e, e);
            }
        }
    }

    /** Whether either rank wants TLS between them. Nothing that the peer says can overrule this rank's own wish. */
    public boolean needsTls(int peer) {
        return encrypted.get(peer);
    }

    public boolean needsTls() {
        return encrypted.stream().anyMatch(peer -> peer != context.rank());
    }

    public int port(int peer) {
        return ports[peer];
    }

    public List<NetPath> rails(int peer) {
        return rails.get(peer);
    }

    /** The rate of a rail for a transport that cannot go above {@code limit}. The rails keep their proportions. */
    public double bytesPerNs(int peer, NetPath rail, double limit) {
        return rail.bytesPerNs() * Math.min(1, limit / rails(peer).getFirst().bytesPerNs());
    }

    /** Whether numbers from the wire name a rail to another rank. */
    public boolean hasRail(int peer, int rail) {
        return peer >= 0
                && peer < rails.size()
                && peer != context.rank()
                && rail >= 0
                && rail < rails(peer).size();
    }
}
