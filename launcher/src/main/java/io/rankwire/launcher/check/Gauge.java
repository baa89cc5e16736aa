package io.rankwire.launcher.check;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The program that measures the links, with one rank on each host. In each round every host has one partner, as in a
 * tournament. A link that looks slow is then measured again alone, so that no neighbour's traffic is held against it.
 */
public final class Gauge {
    private static final long LONG_BYTES = 1 << 20;
    private static final long SHORT_NS = 150_000_000;
    private static final long LONG_NS = 250_000_000;
    private static final int WARM_UPS = 2;
    private static final int MAX_PASSES = 5;
    private static final int MAX_RETRIES = 32;

    /** Below this a measurement takes seconds, so it is repeated only once. */
    private static final double CRAWL_MB_PER_SECOND = 10;

    private static final int MAX_SAMPLES = 20_000;
    private static final int MIN_SAMPLES = 2;
    private static final int PING = 0;
    private static final int STOP = 1;

    private final Communicator world;
    private final Span buffer;

    private Gauge(Job job) {
        world = job.world();
        buffer = job.allocate(DataType.BYTE, LONG_BYTES);
    }

    /** The argument is the most rounds. */
    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            new Gauge(job)
                    .run(Math.min(Integer.parseInt(args[0]), rounds(job.world().size())));
        }
    }

    /** How many it takes for every pair to meet. */
    static int rounds(int hosts) {
        return hosts - 1 + hosts % 2;
    }

    /** A host that sits a round out is its own partner. */
    static int partner(int host, int round, int hosts) {
        int circle = rounds(hosts);
        // One host stands outside the circle, and meets the one that would face itself.
        if (host == circle) return round;
        int opposite = Math.floorMod(2 * round - host, circle);
        return opposite == host && circle < hosts ? circle : opposite;
    }

    private void run(int rounds) {
        int rank = world.rank();
        int size = world.size();
        for (int turn = 0; turn < 2 * WARM_UPS; turn++) {
            int partner = partner(rank, turn % rounds(size), size);
            if (partner != rank) measure(partner);
            world.barrier();
        }
        double[] own = new double[2 * rounds];
        for (int round = 0; round < rounds; round++) {
            int partner = partner(rank, round, size);
            if (partner != rank) {
                Speed speed = measure(partner);
                own[2 * round] = speed.latencyUs();
                own[2 * round + 1] = speed.megabytesPerSecond();
            }
            world.barrier();
        }
        List<Speed> links = share(own, rounds);
        confirmSlow(links);
        for (Speed link : links) {
            if (link.low() == rank)
                new Speed(rank, link.high(), lane(link.high()), link.latencyUs(), link.megabytesPerSecond()).print();
        }
    }

    /** Other work on a host can spoil several measurements in a row, so a link is slow only if it stays so. */
    private void confirmSlow(List<Speed> links) {
        Speed typical = Speed.typical(links);
        int rank = world.rank();
        for (int pass = 0, retries = 0; pass < MAX_PASSES; pass++) {
            for (int i = 0; i < links.size() && retries < MAX_RETRIES; i++) {
                Speed link = links.get(i);
                if (!link.isFarBelow(typical) || (pass > 0 && link.megabytesPerSecond() < CRAWL_MB_PER_SECOND))
                    continue;
                retries++;
                if (link.touches(rank)) link = link.bestWith(measure(link.low() + link.high() - rank));
                double[] best = {link.latencyUs(), link.megabytesPerSecond()};
                world.bcast(Span.of(best), link.low());
                links.set(i, new Speed(link.low(), link.high(), "", best[0], best[1]));
            }
        }
    }

    private List<Speed> share(double[] own, int rounds) {
        double[] all = new double[own.length * world.size()];
        world.allGather(Span.of(own), Span.of(all));
        List<Speed> links = new ArrayList<>();
        for (int low = 0; low < world.size(); low++) {
            for (int round = 0; round < rounds; round++) {
                int high = partner(low, round, world.size());
                int at = low * own.length + 2 * round;
                if (low < high) links.add(new Speed(low, high, "", all[at], all[at + 1]));
            }
        }
        return links;
    }

    /** Both ends call it. The figures are good only on the lower one. */
    private Speed measure(int partner) {
        double latencyNs = oneWayNs(partner, buffer.slice(0, Long.BYTES), SHORT_NS);
        double longNs = oneWayNs(partner, buffer, LONG_NS);
        return new Speed(world.rank(), partner, "", latencyNs / 1e3, LONG_BYTES * 1e3 / longNs);
    }

    /** The lowest decile of the round trips, halved. */
    private double oneWayNs(int partner, Span message, long durationNs) {
        if (partner < world.rank()) {
            while (world.recv(message, partner, Communicator.ANY_TAG).tag() == PING) world.send(message, partner, PING);
            return 1;
        }
        long[] samples = new long[MAX_SAMPLES];
        int count = 0;
        long startNs = System.nanoTime();
        for (long lastNs = startNs; count < MIN_SAMPLES || (count < MAX_SAMPLES && lastNs - startNs < durationNs); ) {
            world.send(message, partner, PING);
            world.recv(message, partner, PING);
            long nowNs = System.nanoTime();
            samples[count++] = nowNs - lastNs;
            lastNs = nowNs;
        }
        world.send(message.slice(0, 0), partner, STOP);
        Arrays.sort(samples, 0, count);
        return samples[count / 10] / 2.0;
    }

    private String lane(int peer) {
        return world.job().traffic().stream()
                .filter(traffic -> traffic.peer() == peer)
                .flatMap(traffic -> traffic.bytesSentByLane().entrySet().stream())
                .filter(lane -> lane.getValue() > 0)
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .collect(Collectors.joining("+"));
    }
}
