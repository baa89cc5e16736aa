package io.rankwire.launcher.check;

import io.rankwire.Codec;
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
    private static final int MAX_SAMPLES = 20_000;
    private static final int MIN_SAMPLES = 2;
    private static final int PING = 0;
    private static final int STOP = 1;
    private static final Codec<Speed> SPEED = Codec.record(Speed.class);
    private static final Codec<List<Speed>> SPEEDS = Codec.listOf(SPEED);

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
        List<Speed> own = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            int partner = partner(rank, round, size);
            if (partner != rank) own.add(measure(partner));
            world.barrier();
        }
        own.removeIf(link -> link.high() < rank);
        List<Speed> links =
                world.allGather(own, SPEEDS).stream().flatMap(List::stream).toList();
        for (Speed link : Retries.confirm(links, this::measureAlone)) {
            if (link.low() == rank) link.print();
        }
    }

    /** All ranks call it, and get the figures. */
    private Speed measureAlone(Speed link) {
        int rank = world.rank();
        Speed again = link.touches(rank) ? measure(link.low() + link.high() - rank) : link;
        return world.bcast(again, SPEED, link.low());
    }

    /** Both ends call it. The figures are good only on the lower one. */
    private Speed measure(int partner) {
        double latencyNs = oneWayNs(partner, buffer.slice(0, Long.BYTES), SHORT_NS);
        double longNs = oneWayNs(partner, buffer, LONG_NS);
        return new Speed(world.rank(), partner, lane(partner), latencyNs / 1e3, LONG_BYTES * 1e3 / longNs);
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
