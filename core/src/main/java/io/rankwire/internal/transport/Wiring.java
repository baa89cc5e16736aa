package io.rankwire.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Machine;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Opens transports, the nominally quickest first, until every pair of ranks has a lane. A rank that already reaches all
 * its peers opens no more, so a job on one host never loads a network library. All ranks run this together.
 */
public final class Wiring {
    private static final byte[] NOTHING = {};

    private final Bootstrap bootstrap;
    private final Settings settings;
    private final TransportContext context;
    private final List<TransportProvider> providers;
    private final List<Transport> transports = new ArrayList<>();
    private final List<List<Route>> candidates;

    /** For each transport tried, each rank's reason for not having it; empty if it has. */
    private final Map<String, List<byte[]>> reasons = new LinkedHashMap<>();

    private boolean severalMachines;

    private Wiring(
            Bootstrap bootstrap, Settings settings, TransportContext context, List<TransportProvider> providers) {
        this.bootstrap = bootstrap;
        this.settings = settings;
        this.context = context;
        this.providers = providers;
        this.candidates = new ArrayList<>(Collections.nCopies(bootstrap.size(), List.of()));
    }

    /** Throws on every rank if any pair has no lane. */
    public static Network connect(
            Bootstrap bootstrap, Settings settings, TransportContext context, List<TransportProvider> providers) {
        var wiring = new Wiring(bootstrap, settings, context, providers);
        try {
            if (bootstrap.size() > 1) wiring.coverAllPairs();
        } catch (RuntimeException | Error e) {
            for (Transport transport : wiring.transports) transport.close();
            throw e;
        }
        List<List<Route>> routes = new ArrayList<>();
        for (List<Route> lanes : wiring.candidates) routes.add(LaneChoice.choose(lanes));
        return new Network(wiring.transports, routes);
    }

    private void coverAllPairs() {
        List<byte[]> unreached = List.of();
        for (String name : agreeOnOrder()) {
            add(name);
            unreached = bootstrap.exchange(firstUnreached());
            if (firstNonEmpty(unreached) < 0) return;
        }
        int rank = Math.max(0, firstNonEmpty(unreached));
        throw noLane(
                rank,
                unreached.isEmpty() ? 1 : ByteBuffer.wrap(unreached.get(rank)).getInt());
    }

    /**
     * The transports that any rank has or was asked for. Ranks may differ in their class paths and settings. Each list
     * starts with its rank's machine, since hosts with different names may well be one.
     */
    private List<String> agreeOnOrder() {
        String machine = machine();
        var mine = new StringBuilder(machine).append(',');
        for (TransportProvider provider : providers) {
            // Adding a constant makes the text sort as the number does.
            mine.append(10_000_000_000L + provider.preference())
                    .append(provider.name())
                    .append(',');
        }
        for (String name : settings.get(TransportSettings.TRANSPORTS).names()) {
            mine.append(19_999_999_999L).append(name).append(',');
        }
        Set<String> entries = new TreeSet<>();
        for (byte[] list : bootstrap.exchange(mine.toString().getBytes(UTF_8))) {
            List<String> fields = Arrays.asList(new String(list, UTF_8).split(",", -1));
            severalMachines |= !machine.isEmpty()
                    && !fields.getFirst().isEmpty()
                    && !fields.getFirst().equals(machine);
            entries.addAll(fields.subList(1, fields.size() - 1));
        }
        List<String> names = new ArrayList<>();
        for (String entry : entries) {
            if (!names.contains(entry.substring(11))) names.add(entry.substring(11));
        }
        return names;
    }

    /** Empty for a rank that listens on loopback alone. */
    private String machine() {
        try {
            return bootstrap.singleMachine() ? "" : Machine.loopbackIdentity();
        } catch (IOException unknown) {
            return "that of rank " + bootstrap.rank();
        }
    }

    private void add(String name) {
        Transport transport = null;
        String reason = "";
        try {
            transport = open(name);
            transports.add(transport);
        } catch (TransportUnavailableException e) {
            reason = String.valueOf(e.getMessage());
        }
        List<byte[]> addresses = bootstrap.exchange(transport == null ? NOTHING : transport.address());
        if (transport != null) reason = meet(transport, addresses);
        List<byte[]> outcomes = bootstrap.exchange(reason.getBytes(UTF_8));
        reasons.put(name, outcomes);
        if (transport == null) return;
        if (reason.isEmpty() && addRoutes(name, transport, outcomes)) transport.start();
        else transports.removeLast().close();
    }

    private Transport open(String name) throws TransportUnavailableException {
        TransportProvider provider = providerOf(name);
        if (provider == null) throw new TransportUnavailableException("its module is not on the class path");
        String exclusion = Providers.exclusion(provider, settings, severalMachines);
        if (!exclusion.isEmpty()) throw new TransportUnavailableException(exclusion);
        if (firstUnreached().length == 0) throw new TransportUnavailableException("not needed");
        return provider.open(context);
    }

    private @Nullable TransportProvider providerOf(String name) {
        for (TransportProvider provider : providers) {
            if (provider.name().equals(name)) return provider;
        }
        return null;
    }

    private static String meet(Transport transport, List<byte[]> addresses) {
        try {
            transport.meet(addresses);
            return "";
        } catch (TransportUnavailableException e) {
            return String.valueOf(e.getMessage());
        }
    }

    /** Returns whether the transport reaches anyone. */
    private boolean addRoutes(String name, Transport transport, List<byte[]> outcomes) {
        boolean useful = false;
        for (int peer = 0; peer < candidates.size(); peer++) {
            if (peer == bootstrap.rank() || outcomes.get(peer).length > 0) continue;
            List<LaneCost> rails = transport.reach(peer);
            List<Route> routes = new ArrayList<>(candidates.get(peer));
            for (int rail = 0; rail < rails.size(); rail++)
                routes.add(new Route(name, transport, rail, rails.get(rail)));
            // Most peers have the same routes, and a thousand ranks in one JVM would hold a million copies.
            boolean asBefore = peer > 0 && routes.equals(candidates.get(peer - 1));
            candidates.set(peer, asBefore ? candidates.get(peer - 1) : routes);
            useful |= !rails.isEmpty();
        }
        return useful;
    }

    private byte[] firstUnreached() {
        for (int peer = 0; peer < candidates.size(); peer++) {
            if (peer != bootstrap.rank() && candidates.get(peer).isEmpty()) {
                return ByteBuffer.allocate(Integer.BYTES).putInt(peer).array();
            }
        }
        return NOTHING;
    }

    private static int firstNonEmpty(List<byte[]> contributions) {
        for (int rank = 0; rank < contributions.size(); rank++) {
            if (contributions.get(rank).length > 0) return rank;
        }
        return -1;
    }

    private RankwireException noLane(int one, int other) {
        var text = new StringBuilder("join: rank " + one + " and rank " + other + " have no lane in common. Tried:");
        for (var entry : reasons.entrySet()) {
            String first = new String(entry.getValue().get(one), UTF_8);
            String second = new String(entry.getValue().get(other), UTF_8);
            text.append("\n  ").append(entry.getKey()).append(": ");
            if (first.isEmpty() && second.isEmpty())
                text.append("both have it, but it does not reach from one to the other");
            else if (first.equals(second)) text.append(first);
            else text.append(first.isEmpty() ? "on rank " + other + ", " + second : "on rank " + one + ", " + first);
        }
        return new RankwireException(text.toString());
    }
}
