package io.rankwire.internal.collective.plan.algorithm.alltoall;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * Every block goes straight to its owner, with a bounded number of exchanges under way. Members meet in pairs and swap
 * blocks, so working in place takes scratch for only one round's blocks.
 */
public final class PairwiseAllToAll extends Algorithm {
    private final int window;

    /** A {@code window} of one is the pairwise algorithm, and a larger one the throttled direct one. */
    public PairwiseAllToAll(String name, int window) {
        super(name);
        this.window = window;
    }

    @Override
    public double cost(Team team, double bytes) {
        int peers = team.size() - 1;
        int rounds = Math.ceilDiv(exchanges(team.size()), window);
        // Only at a power of two does every exchange keep all members busy and their routes apart, and so in step.
        boolean collides = window > 1
                && Integer.bitCount(team.size()) > 1
                && team.pricing().mostOnAHost() < team.size();
        double blockBytes = bytes / team.size() * (collides ? Pricing.INCAST : 1);
        return rounds == 0
                ? 0
                : rounds * team.pricing().everyone(Math.max(1, (double) peers / rounds), blockBytes, false);
    }

    @Override
    public void write(Part part, Call call) {
        int me = part.me();
        Split sent = Split.of(part.team(), call.inputBlocks(), call.count());
        Split received = Split.of(part.team(), call.outputBlocks(), call.count());
        Place saved = part.scratch(0);
        for (int exchange = 0; exchange < exchanges(part.size()); exchange++) {
            int round = exchange / window;
            int peer = partner(part.size(), me, exchange);
            if (exchange % window == 0) part.reuseScratch(saved);
            if (peer == me) continue;
            Place block = Part.INPUT.plus(sent.offset(peer));
            if (call.inPlace()) {
                Place copy = part.scratch(sent.count(peer));
                part.copy(round, copy, block, sent.count(peer));
                block = copy;
            }
            part.send(round, peer, block, sent.count(peer));
            part.receive(round, peer, Part.OUTPUT.plus(received.offset(peer)), received.count(peer));
        }
        if (!call.inPlace()) {
            part.copy(0, Part.OUTPUT.plus(received.offset(me)), Part.INPUT.plus(sent.offset(me)), sent.count(me));
        }
    }

    private static int exchanges(int size) {
        return size % 2 == 0 ? size - 1 : size;
    }

    /** A round-robin tournament: in a team of even size, the last member meets whoever would sit out. */
    private static int partner(int size, int me, int exchange) {
        if (Integer.bitCount(size) == 1) return size == 1 ? me : me ^ (exchange + 1);
        int circle = exchanges(size);
        if (me == circle) return (exchange % 2 == 0 ? exchange : exchange + circle) / 2;
        int other = Math.floorMod(exchange - me, circle);
        return other == me && circle < size ? circle : other;
    }
}
