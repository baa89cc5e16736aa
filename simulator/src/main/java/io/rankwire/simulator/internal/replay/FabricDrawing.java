package io.rankwire.simulator.internal.replay;

import io.rankwire.simulator.internal.fabric.FabricSpec;
import io.rankwire.simulator.internal.fabric.Link;
import io.rankwire.simulator.internal.fabric.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Draws a tree in rows, and a dragonfly as a ring. */
final class FabricDrawing {
    /** A browser is slow with more, and they would be a blur. The busiest are kept. */
    private static final int MAX_CABLES = 6000;

    private final Outcome outcome;
    private final boolean ring;
    private final int[] counts = new int[4];
    private final Set<Node> nodes = new LinkedHashSet<>();
    private final List<Link> links = new ArrayList<>();
    private final int height;
    private int tiers;

    FabricDrawing(Outcome outcome) {
        this.outcome = outcome;
        ring = outcome.fabric().spec.shape == FabricSpec.Shape.DRAGONFLY;
        List<Link> all = outcome.fabric().links();
        // The two directions of a cable are neighbours.
        for (int i = 0; i < all.size(); i += 2) {
            if (all.get(i).from.rail == 0) links.add(all.get(load(all.get(i)) >= load(all.get(i + 1)) ? i : i + 1));
        }
        for (Link link : links) Collections.addAll(nodes, link.from, link.to);
        for (Node node : nodes) {
            counts[node.tier]++;
            tiers = Math.max(tiers, node.tier);
        }
        links.sort(Comparator.comparingDouble(link -> link.isDown() ? 2 : load(link)));
        height = ring ? 640 : 110 + 120 * tiers;
    }

    String svg() {
        var svg = new Svg(height, "The fabric, with its links coloured by load");
        for (Link link : links.subList(Math.max(0, links.size() - MAX_CABLES), links.size())) {
            svg.add(
                    "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'%s><title>%s to %s: %.1f%%</title></path>",
                    x(link.from),
                    y(link.from),
                    x(link.to),
                    y(link.to),
                    link.isDown() ? "#000" : colour(load(link)),
                    link.isDown() ? " stroke-dasharray='5'" : "",
                    link.from.name,
                    link.to.name,
                    100 * load(link));
        }
        for (Node node : nodes) {
            if (counts[node.tier] > 2048) continue;
            svg.add(
                    "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='#2b3648'><title>%s</title></circle>",
                    x(node), y(node), Math.clamp(350.0 / counts[node.tier], 0.6, node.tier == 0 ? 4 : 7), node.name);
            if (node.position == 0)
                svg.text(
                        0,
                        ring ? 40 - 20 * node.tier : y(node) + 4,
                        "start",
                        node.name.replace("0", "") + " × " + counts[node.tier]);
        }
        for (int step = 0; step <= 50; step++)
            svg.line(375 + 5 * step, height - 16, 381 + 5 * step, height - 16, colour(step / 50.0), 10);
        svg.text(365, height - 12, "end", "idle");
        svg.text(640, height - 12, "start", "always sending");
        if (links.size() > MAX_CABLES)
            svg.text(1000, height - 12, "end", "the busiest " + MAX_CABLES + " of " + links.size() + " cables");
        return svg.end();
    }

    private double load(Link link) {
        return link.load(outcome.nanos());
    }

    private double along(Node node) {
        // A dragonfly's last group may have routers without hosts.
        int places = ring && node.tier == 0 ? counts[1] * outcome.fabric().spec.leaf : counts[node.tier];
        return (node.position + 0.5) / places;
    }

    private double x(Node node) {
        return ring ? 500 + (290 - 50 * node.tier) * Math.sin(2 * Math.PI * along(node)) : 95 + 900 * along(node);
    }

    private double y(Node node) {
        return ring
                ? 305 - (290 - 50 * node.tier) * Math.cos(2 * Math.PI * along(node))
                : 35 + 120 * (tiers - node.tier);
    }

    /** From pale blue to dark red, so that it also reads without colour. */
    private static String colour(double load) {
        return String.format(Locale.ROOT, "hsl(%.0f 75%% %.0f%%)", 210 + 150 * load, 86 - 46 * load);
    }
}
