package io.rankwire.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Machine;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Opens transports, the nominally quickest first, until every pair of ranks has a lane. A rank that already reaches all
 * its peers opens no more, so a job on one host never loads a network library. All ranks run this together.
 *
 * <p>A transport takes one exchange of {@link Turn}s, and one of outcomes if any rank has opened it. Between hosts,
 * {@link PathTrials} follow. A turn in which no
 * rank lacks a lane is the last.
 */
public final class Wiring {
    private static final byte[] NOTHING = {};
    private static final int NOBODY = -1;
    /** Always installed, but never open in a real job. Its time stands still until all ranks have joined. */
    private static final String SIMULATED = "sim";

    private final Bootstrap bootstrap;
    private final Settings settings;
    private final List<TransportProvider> providers;
    private final String machine;
    private final List<Network.Opened> opened = new ArrayList<>();

    /** This rank, and the peers that it has a lane to. */
    private final BitSet reached = new BitSet();

    /** For each transport tried, each rank's reason for not having it; empty if it has. */
    private final Map<String, IntFunction<String>> reasons = new LinkedHashMap<>();

    /** For each transport tried, the paths between hosts that did not answer. */
    private final Map<String, List<PathTrials.Silence>> silences = new LinkedHashMap<>();

    private boolean severalMachines;

    /** What a rank says of a transport: a byte for which of these it is, and then its address or its reason. */
    private enum Turn {
        OPENED,
        /** And its paths to other hosts have yet to be tried. */
        OPENED_UNPROVED,
        UNAVAILABLE,
        NOT_NEEDED;

        byte[] with(byte[] rest) {
            return ByteBuffer.allocate(1 + rest.length)
                    .put((byte) ordinal())
                    .put(rest)
                    .array();
        }

        boolean starts(byte[] turn) {
            return turn[0] == ordinal();
        }
    }

    public Wiring(Bootstrap bootstrap, Settings settings, List<TransportProvider> providers) {
        this.bootstrap = bootstrap;
        this.settings = settings;
        this.providers = providers;
        machine = machine();
    }

    /**
     * The transports that this rank has or was asked for. Ranks may differ in their class paths and settings. The list
     * starts with the rank's machine, since hosts with different names may well be one.
     */
    public String offer() {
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
        return mine.toString();
    }

    /** Takes all ranks' {@link #offer}s. Throws on every rank if any pair has no lane. */
    public Network connect(TransportContext context, Set<String> offers) {
        reached.set(bootstrap.rank());
        try {
            if (bootstrap.size() > 1) coverAllPairs(context, offers);
            if (bootstrap.rank() == 0) warnOfDetours(context);
        } catch (RuntimeException | Error e) {
            for (Network.Opened each : opened) each.transport().close();
            throw e;
        }
        return new Network(bootstrap.rank(), bootstrap.size(), opened);
    }

    private void coverAllPairs(TransportContext context, Set<String> offers) {
        List<String> names = order(offers);
        for (int i = 0; i < names.size(); i++) {
            if (!add(names.get(i), names.subList(i + 1, names.size()), context)) return;
        }
        int peer = firstUnreached();
        List<byte[]> unreached = bootstrap.exchange(
                peer == NOBODY
                        ? NOTHING
                        : ByteBuffer.allocate(Integer.BYTES).putInt(peer).array());
        for (int rank = 0; rank < unreached.size(); rank++) {
            if (unreached.get(rank).length > 0)
                throw noLane(context, rank, ByteBuffer.wrap(unreached.get(rank)).getInt());
        }
    }

    private List<String> order(Set<String> offers) {
        Set<String> entries = new TreeSet<>();
        for (String offer : offers) {
            List<String> fields = Arrays.asList(offer.split(",", -1));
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
            return bootstrap.singleMachine() || bootstrap.size() == 1 ? "" : Machine.loopbackIdentity();
        } catch (IOException unknown) {
            return "that of rank " + bootstrap.rank();
        }
    }

    /** Returns false if no rank needed it. */
    private boolean add(String name, List<String> later, TransportContext context) {
        Transport transport = null;
        var absent = new BitSet();
        byte[] turn = Turn.NOT_NEEDED.with("not needed".getBytes(UTF_8));
        try {
            if (firstUnreached() != NOBODY) {
                transport = open(name, context);
                opened.add(new Network.Opened(name, transport, absent));
                boolean unproved = transport instanceof Provable && !name.equals(SIMULATED) && leavesMachine(context);
                turn = (unproved ? Turn.OPENED_UNPROVED : Turn.OPENED).with(transport.address());
            }
        } catch (TransportUnavailableException e) {
            turn = Turn.UNAVAILABLE.with(String.valueOf(e.getMessage()).getBytes(UTF_8));
        }
        List<byte[]> turns = bootstrap.exchange(turn);
        if (count(turns, Turn.NOT_NEEDED) == turns.size()) return false;
        int unproved = count(turns, Turn.OPENED_UNPROVED);
        if (count(turns, Turn.OPENED) + unproved == 0) {
            reasons.put(name, rank -> reasonIn(turns.get(rank)));
            return true;
        }
        String reason = transport == null ? reasonIn(turn) : meet(transport, new Addresses(turns));
        List<byte[]> outcomes = bootstrap.exchange(reason.getBytes(UTF_8));
        reasons.put(name, rank -> new String(outcomes.get(rank), UTF_8));
        for (int rank = 0; rank < outcomes.size(); rank++) {
            if (outcomes.get(rank).length > 0) absent.set(rank);
        }
        if (unproved > 0) {
            long patienceNs = settings.get(JobSettings.HOST_TIMEOUT).toNanos();
            Transport met = reason.isEmpty() ? transport : null;
            silences.put(name, new PathTrials(bootstrap, context, met, absent, patienceNs, isAnyAllowed(later)).run());
        }
        if (transport == null) return true;
        if (reason.isEmpty() && reach(transport, absent)) transport.start();
        else opened.removeLast().transport().close();
        return true;
    }

    private static boolean leavesMachine(TransportContext context) {
        for (int rank = 1; rank < context.size() && !context.singleMachine(); rank++) {
            if (context.hostOf(rank) != context.hostOf(0)) return true;
        }
        return false;
    }

    private boolean isAnyAllowed(List<String> names) {
        for (String name : names) {
            TransportProvider provider = providerOf(name);

            if (provider != null
                    && !name.equals(SIMULATED)
                    && Providers.exclusion(provider, settings, severalMachines).isEmpty()) return true;
        }
        return false;
    }

    /** The job runs, but more slowly than the user has reason to expect. */
    private void warnOfDetours(TransportContext context) {
        for (var entry : silences.entrySet()) {
            List<PathTrials.Silence> silent = entry.getValue();
            if (silent.isEmpty()) continue;
            PathTrials.Silence first = silent.getFirst();
            warn(entry.getKey() + ": rank " + first.rank() + " gets no answer from rank " + first.peer() + " at "
                    + first.path()
                    + (silent.size() > 1 ? ", one of " + silent.size() + " silent paths" : "")
                    + ", so the job takes the next best lane; check the firewall and the routes, or run jrun check");
        }
        IntFunction<String> shm = reasons.get("shm");
        if (shm == null || !settings.get(TransportSettings.TRANSPORTS).allows("shm")) return;
        int[] ranksOn = new int[context.size()];
        for (int rank = 0; rank < ranksOn.length; rank++) ranksOn[context.hostOf(rank)]++;
        for (int rank = 0; rank < ranksOn.length; rank++) {
            if (ranksOn[context.hostOf(rank)] == 1 || shm.apply(rank).isEmpty()) continue;
            warn("rank " + rank
                    + " reaches the other ranks of its host over the network, since it has no shared memory: "
                    + shm.apply(rank));
            return;
        }
    }

    private static void warn(String text) {
        System.getLogger("io.rankwire").log(System.Logger.Level.WARNING, text);
    }

    private static int count(List<byte[]> turns, Turn kind) {
        int count = 0;
        for (byte[] turn : turns) count += kind.starts(turn) ? 1 : 0;
        return count;
    }

    private static String reasonIn(byte[] turn) {
        return new String(turn, 1, turn.length - 1, UTF_8);
    }

    private Transport open(String name, TransportContext context) throws TransportUnavailableException {
        TransportProvider provider = providerOf(name);
        if (provider == null) throw new TransportUnavailableException("its module is not on the class path");
        String exclusion = Providers.exclusion(provider, settings, severalMachines);
        if (!exclusion.isEmpty()) throw new TransportUnavailableException(exclusion);

        try {
            return provider.open(context);
        } catch (LinkageError missing) {
            throw new TransportUnavailableException(missing.toString(), missing);
        }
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
        } catch (LinkageError missing) {
            return missing.toString();
        }
    }

    /** Returns whether the transport reaches anyone. */
    private boolean reach(Transport transport, BitSet absent) {
        boolean useful = false;
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            if (peer == bootstrap.rank()
                    || absent.get(peer)
                    || transport.reach(peer).isEmpty()) continue;
            reached.set(peer);
            useful = true;
        }
        return useful;
    }

    private int firstUnreached() {
        int peer = reached.nextClearBit(0);
        return peer < bootstrap.size() ? peer : NOBODY;
    }

    private RankwireException noLane(TransportContext context, int one, int other) {
        var text = new StringBuilder("join: rank " + one + " and rank " + other + " have no lane in common. Tried:");
        for (var entry : reasons.entrySet()) {
            String first = entry.getValue().apply(one);
            String second = entry.getValue().apply(other);
            text.append("\n  ").append(entry.getKey()).append(": ");
            if (first.isEmpty() && second.isEmpty())
                text.append("both have it, but it does not reach from one to the other")
                        .append(silentPaths(entry.getKey(), context, one, other));
            else if (first.equals(second)) text.append(first);
            else text.append(first.isEmpty() ? "on rank " + other + ", " + second : "on rank " + one + ", " + first);
        }
        return new RankwireException(text.toString());
    }

    private String silentPaths(String name, TransportContext context, int one, int other) {
        Set<Integer> hosts = new TreeSet<>(List.of(context.hostOf(one), context.hostOf(other)));
        Set<String> paths = new TreeSet<>();
        for (PathTrials.Silence silence : silences.getOrDefault(name, List.of())) {
            if (hosts.contains(context.hostOf(silence.rank())) && hosts.contains(context.hostOf(silence.peer())))
                paths.add(silence.path());
        }
        return paths.isEmpty()
                ? ""
                : ": no answer at " + String.join(" or ", paths) + "; check the firewall and the routes";
    }

    /** The addresses in all ranks' turns, each cut out when a transport asks for it. */
    private static final class Addresses extends AbstractList<byte[]> {
        private final List<byte[]> turns;

        Addresses(List<byte[]> turns) {
            this.turns = turns;
        }

        @Override
        public byte[] get(int rank) {
            byte[] turn = turns.get(rank);
            return Turn.OPENED.starts(turn) || Turn.OPENED_UNPROVED.starts(turn)
                    ? Arrays.copyOfRange(turn, 1, turn.length)
                    : NOTHING;
        }

        @Override
        public int size() {
            return turns.size();
        }
    }
}
