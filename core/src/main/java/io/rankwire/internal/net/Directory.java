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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One transport's knowledge of where every rank listens, and of the rails that lead there. */
public final class Directory {
    private static final int VERSION = 3;
    private static final int PORT_OFFSET = 1;

    private final TransportContext context;
    private final Encryption encryption;
    private final List<InetAddress> listenAddresses;
    private final Site site;

    /** Whether ranks of this machine must use the first device too. */
    private final boolean offLoopback;

    /** By rank; null for one without this transport. */
    private final @Nullable Way[] ways;

    private final List<Way> distinctWays = new ArrayList<>();
    private List<byte[]> entries = List.of();
    private boolean anyEncrypted;

    /** The ranks of one host have the same rails, but for their side of this rank. */
    private record Side(int host, Site site, Encryption wish, boolean offLoopback, boolean higher) {}

    /** How the ranks of one side are reached. */
    private final class Way {
        final Side side;
        final boolean remote;
        final boolean encrypted;
        /** The addresses, of either end, that are not to be used. */
        final Set<String> silent = new HashSet<>();

        List<NetPath> rails;

        Way(Side side) {
            this.side = side;
            // A rank that listens on loopback only is reached there by all, whatever they know of themselves.
            String theirs = side.site.machine();
            remote = !site.machine().isEmpty()
                    && !theirs.isEmpty()
                    && !site.machine().equals(theirs);
            encrypted = encryption.covers(remote) || side.wish.covers(remote);
            rails = pair(silent);
        }

        List<NetPath> pair(Set<String> without) {
            if (remote) return Pairing.rails(site, side.site, side.higher, without);
            List<Device> devices = side.site.devices();
            return side.offLoopback && !devices.isEmpty()
                    ? List.of(NetPath.within(devices.getFirst().address()))
                    : Pairing.LOOPBACK;
        }
    }

    /** For a transport that can listen on several addresses. */
    public Directory(TransportContext context) throws TransportUnavailableException {
        this(context, false);
    }

    private Directory(TransportContext context, boolean oneSocket) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(context.settings());
        this.context = context;
        this.encryption = settings.get(TransportSettings.TLS);
        this.ways = new Way[context.size()];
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

    /** Takes every rank's {@link #entry}, which is empty for a rank without this transport. More may follow an entry. */
    public void meet(List<byte[]> all) throws TransportUnavailableException {
        entries = all;
        Map<Side, Way> known = new HashMap<>();
        for (int peer = 0; peer < ways.length; peer++) {
            byte[] entry = all.get(peer);
            if (entry.length == 0) continue;
            try {
                Side side = read(entry, peer);
                Way way = known.get(side);
                if (way == null) {
                    way = new Way(side);
                    known.put(side, way);
                }
                ways[peer] = way;
                anyEncrypted |= way.encrypted && peer != context.rank();
            } catch (IOException e) {
                throw new TransportUnavailableException("cannot read the address of rank " + peer + ": " + e, e);
            }
        }
        distinctWays.addAll(known.values());
    }

    private Side read(byte[] entry, int peer) throws IOException {
        try (var in = new DataInputStream(new ByteArrayInputStream(entry))) {
            if (in.readUnsignedByte() != VERSION) throw new IOException("it has another version of Rankwire");
            in.skipNBytes(Short.BYTES);
            int wish = in.readUnsignedByte();
            if (wish >= Encryption.values().length) throw new IOException("an impossible wish for encryption");
            boolean theirsOffLoopback = in.readBoolean();
            return new Side(
                    context.hostOf(peer),
                    Site.readFrom(in),
                    Encryption.values()[wish],
                    theirsOffLoopback,
                    peer > context.rank());
        }
    }

    /** The addresses at which a peer on another machine is reached. */
    public List<String> pathsTo(int peer) {
        List<String> paths = new ArrayList<>();
        for (NetPath rail : rails(peer)) {
            if (!rail.isLoopback()) paths.add(rail.name());
        }
        return paths;
    }

    /** The rail of one of {@link #pathsTo}. */
    public NetPath rail(int peer, String path) {
        for (NetPath rail : rails(peer)) {
            if (rail.name().equals(path)) return rail;
        }
        throw new IllegalArgumentException(path);
    }

    /** Whether other addresses would be paired if those of the rails were dropped. */
    public boolean hasSparePaths(int peer) {
        Way way = ways[peer];
        if (way == null) return false;
        Set<String> used = new HashSet<>(way.silent);
        for (NetPath rail : way.rails) {
            used.add(rail.name());
            used.add(rail.local().address().getHostAddress());
        }
        return !way.pair(used).isEmpty();
    }

    /** Pairs this host's addresses with another's anew, without one of either that did not answer the other. */
    public void drop(int host, String path) {
        for (Way way : distinctWays) {
            if (way.side.host == host && way.silent.add(path)) way.rails = way.pair(way.silent);
        }
    }

    /** Whether either rank wants TLS between them. Nothing that the peer says can overrule this rank's own wish. */
    public boolean needsTls(int peer) {
        Way way = ways[peer];
        return way != null && way.encrypted;
    }

    public boolean needsTls() {
        return anyEncrypted;
    }

    /** Looked up when it is needed, since it is all that the ranks of a host differ in. */
    public int port(int peer) {
        return Short.toUnsignedInt(ByteBuffer.wrap(entries.get(peer)).getShort(PORT_OFFSET));
    }

    public List<NetPath> rails(int peer) {
        Way way = ways[peer];
        return way == null ? List.of() : way.rails;
    }

    /** The rate of a rail for a transport that cannot go above {@code limit}. The rails keep their proportions. */
    public double bytesPerNs(int peer, NetPath rail, double limit) {
        return rail.bytesPerNs() * Math.min(1, limit / rails(peer).getFirst().bytesPerNs());
    }

    /** Whether numbers from the wire name a rail to another rank. */
    public boolean hasRail(int peer, int rail) {
        return peer >= 0
                && peer < ways.length
                && peer != context.rank()
                && rail >= 0
                && rail < rails(peer).size();
    }
}
