package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * Members exchange whole vectors at distances 1, 2, 4 and so on. If the size is no power of two, the first members pair
 * up, and the odd one of each pair plays for both.
 */
public final class DoublingAllReduce extends VectorAlgorithm {
    public DoublingAllReduce() {
        super("recursive-doubling");
    }

    @Override
    public Order order(Team team) {
        // At sizes such as 6, 7 and 12, the members left without a pair are a subtree of the canonical order.
        boolean canonical = Integer.bitCount(team.size() + Integer.lowestOneBit(team.size())) == 1;
        return canonical ? Order.CANONICAL : Order.RANK;
    }

    @Override
    public int rounds(Team team) {
        return ceilLog2(team.size()) + 3;
    }

    @Override
    public double cost(Team team, double bytes) {
        Pricing pricing = team.pricing();
        int players = Integer.highestOneBit(team.size());
        double total = players == team.size() ? 0 : pricing.fan(1, 1, bytes, true) + pricing.fan(1, 1, bytes, false);
        for (int distance = 1; distance < players; distance *= 2) {
            total += players == team.size()
                    ? pricing.swap(distance, bytes, true)
                    : pricing.shift(distance, 1, bytes, true);
        }
        return total;
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        int me = part.me();
        int players = Integer.highestOneBit(part.size());
        int pairs = part.size() - players;
        int exchanges = ceilLog2(players);
        boolean paired = me < 2 * pairs;
        if (paired && me % 2 == 0) {
            part.send(0, me + 1, in, count);
            part.receive(exchanges + 1, me + 1, out, count);
            return;
        }
        // A vector cannot change while it is sent, so results alternate between two places and end in the output.
        Place spare = part.scratch(count);
        Place held = in;
        if (paired) {
            held = exchanges % 2 == 0 ? out : spare;
            part.combine(0, me - 1, held, in, count);
        }
        int player = paired ? me / 2 : me - pairs;
        for (int round = 1; round <= exchanges; round++) {
            int other = player ^ (1 << (round - 1));
            int peer = other < pairs ? 2 * other + 1 : other + pairs;
            Place target = (exchanges - round) % 2 == 0 ? out : spare;
            part.send(round, peer, held, count);
            if (Part.same(target, held)) {
                part.receive(round, peer, spare, count);
                part.reduce(round + 1, target, peer < me ? spare : held, peer < me ? held : spare, count);
            } else {
                part.combine(round, peer, target, held, count);
            }
            held = target;
        }
        part.copy(0, out, held, count);
        if (paired) part.send(exchanges + 1, me - 1, out, count);
    }
}
