package io.rankwire.internal.status;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Proves that a set of ranks will never move again.
 *
 * <p>Each of them is blocked, and can be released only by others of the set. All frames between them have arrived. And
 * none has moved between two rounds of snapshots, so the snapshots all held at one moment, between the rounds. The
 * deadlock is only probable while one of them has another thread that might still send.
 */
final class Deadlock {
    private static final int MAX_LINES = 16;

    private Deadlock() {}

    /** The largest set of ranks that wait only for each other. */
    static BitSet knot(Map<Integer, BitSet> awaitedByRank) {
        var knot = new BitSet();
        awaitedByRank.forEach((rank, awaited) -> knot.set(rank, !awaited.isEmpty()));
        for (int size = -1; size != knot.cardinality(); ) {
            size = knot.cardinality();
            awaitedByRank.forEach((rank, awaited) -> {
                var outside = (BitSet) awaited.clone();
                outside.andNot(knot);
                if (!outside.isEmpty()) knot.clear(rank);
            });
        }
        return knot;
    }

    /** The ranks that are probably deadlocked, if the second round began after the first had ended. */
    static BitSet among(Map<Integer, Snapshot> first, Map<Integer, Snapshot> second) {
        Map<Integer, BitSet> blocked = new HashMap<>();
        second.forEach((rank, now) -> {
            Snapshot before = first.get(rank);
            boolean still = before != null
                    && before.blocked()
                    && now.blocked()
                    && before.mark() == now.mark()
                    && before.awaited().equals(now.awaited());
            if (still && now.awaited().stream().allMatch(peer -> isQuiet(rank, peer, first, second))) {
                blocked.put(rank, now.awaited());
            }
        });
        return knot(blocked);
    }

    /** Those of a probable deadlock that no other thread can free. */
    static BitSet certain(BitSet probable, Map<Integer, Snapshot> first, Map<Integer, Snapshot> second) {
        Map<Integer, BitSet> blocked = new HashMap<>();
        probable.stream().forEach(rank -> {
            Snapshot now = requireNonNull(second.get(rank));
            if (now.senders().isEmpty()
                    && requireNonNull(first.get(rank)).senders().isEmpty()) {
                blocked.put(rank, now.awaited());
            }
        });
        return knot(blocked);
    }

    /** Those of a probable deadlock that can give up their wait, and would free a rank that cannot. */
    static BitSet breakers(BitSet probable, Map<Integer, Snapshot> snapshots) {
        var breakers = new BitSet();
        probable.stream()
                .mapToObj(rank -> requireNonNull(snapshots.get(rank)))
                .filter(snapshot -> !snapshot.breakable())
                .forEach(snapshot -> breakers.or(snapshot.awaited()));
        probable.stream()
                .filter(rank -> !requireNonNull(snapshots.get(rank)).breakable())
                .forEach(breakers::clear);
        return breakers;
    }

    /** One cycle of the deadlock, a rank to a line, and the messages that nearly fit. */
    static String explain(BitSet ranks, Map<Integer, Snapshot> snapshots) {
        List<Integer> cycle = cycle(ranks, snapshots);
        List<String> lines = new ArrayList<>();
        boolean allSend = true;
        for (int i = 0; i < cycle.size(); i++) {
            Snapshot.Wait wait = waitOf(requireNonNull(snapshots.get(cycle.get(i))), cycle.get((i + 1) % cycle.size()));
            allSend &= wait.call().startsWith("send");
            if (i == MAX_LINES) lines.add("and so on, through " + (cycle.size() - i) + " more");
            if (i >= MAX_LINES) continue;
            lines.add("rank " + cycle.get(i) + " waits for rank " + cycle.get((i + 1) % cycle.size()) + " in "
                    + wait.call() + (wait.caller().isEmpty() ? "" : ", at " + wait.caller()));
        }
        ranks.stream()
                .boxed()
                .flatMap(rank -> requireNonNull(snapshots.get(rank)).notes().stream()
                        .filter(note -> note.startsWith(Snapshot.NEAR_MISS))
                        .map(note -> "on rank " + rank + ", a " + note))
                .limit(MAX_LINES)
                .forEach(lines::add);
        ranks.stream()
                .filter(rank -> !requireNonNull(snapshots.get(rank)).senders().isEmpty())
                .limit(MAX_LINES)
                .forEach(rank -> lines.add("on rank " + rank + ", these threads might still send: "
                        + String.join(", ", requireNonNull(snapshots.get(rank)).senders())));
        if (allSend)
            lines.add("a send may wait for its receive; use sendRecv, or start the receive first with recvAsync");
        String verb = ranks.cardinality() == 1 ? " waits for itself" : " wait for each other";
        return "deadlock: " + RankSets.describe(ranks) + verb + ", with nothing in flight:\n"
                + lines.stream()
                        .map(line -> "  " + Report.printable(line) + "\n")
                        .collect(Collectors.joining());
    }

    /** Whether all that a peer has sent to a rank had arrived by the first round, and nothing has followed. */
    private static boolean isQuiet(int rank, int peer, Map<Integer, Snapshot> first, Map<Integer, Snapshot> second) {
        Snapshot sender = second.get(peer);
        return sender != null
                && sender.countWith(rank).sent()
                        == requireNonNull(first.get(rank)).countWith(peer).received();
    }

    private static List<Integer> cycle(BitSet ranks, Map<Integer, Snapshot> snapshots) {
        var path = new LinkedHashSet<Integer>();
        int rank = ranks.nextSetBit(0);
        while (path.add(rank)) {
            int self = rank;
            rank = requireNonNull(snapshots.get(rank)).awaited().stream()
                    .filter(peer -> peer != self)
                    .findFirst()
                    .orElse(self);
        }
        List<Integer> order = List.copyOf(path);
        return order.subList(order.indexOf(rank), order.size());
    }

    private static Snapshot.Wait waitOf(Snapshot snapshot, int peer) {
        return snapshot.waits().stream()
                .filter(wait -> wait.awaited().get(peer))
                .findFirst()
                .orElse(snapshot.waits().getFirst());
    }
}
