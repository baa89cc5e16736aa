package io.rankwire.internal.net;

import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One transport's knowledge of where every rank listens, and of the rails that lead there. */
public final class Directory {
    private static final int VERSION = 1;

    private final TransportContext context;
    private final Site site;
    private final int[] ports;
    private final List<List<NetPath>> rails = new ArrayList<>();

    /** The ranks of one host have the same rails, but for their side of this rank. */
    private record Side(Site site, boolean higher) {}

    public Directory(TransportContext context) throws TransportUnavailableException {
        this.context = context;
        this.site = Site.of(context);
        this.ports = new int[context.size()];
    }

    /** Where to listen: on loopback alone if the job has no other machine. */
    public InetSocketAddress listenAddress(int port) {
        return context.singleMachine()
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                : new InetSocketAddress(port);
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
                Site theirs = Site.readFrom(in);
                // A rank that listens on loopback only is reached there by all, whatever they know of themselves.
                if (site.machine().isEmpty() || theirs.machine().isEmpty()) theirs = site;
                var side = new Side(theirs, peer > context.rank());
                rails.set(peer, known.computeIfAbsent(side, key -> Pairing.rails(site, key.site, key.higher)));
            } catch (IOException e) {
                throw new TransportUnavailableException("cannot read the address of rank " + peer + ": " + e, e);
            }
        }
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
