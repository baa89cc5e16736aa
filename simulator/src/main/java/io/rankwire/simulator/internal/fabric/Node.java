package io.rankwire.simulator.internal.fabric;

import java.util.ArrayList;
import java.util.List;

/** A switch, or a host's port. */
public final class Node {
    public final String name;

    /** 0 for a port, 1 for the switches that ports hang on, and so on up. */
    public final int tier;

    public final int rail;

    /** Its place among the nodes of its tier and rail. For a port that is the host. */
    public final int position;

    final List<Link> links = new ArrayList<>();

    /** Its number among all switches, or among all ports. */
    int index;

    /** Static routing picks among equal links by the destination divided by this, so that each tier uses other digits. */
    int stride = 1;

    Node(String name, int tier, int rail, int position) {
        this.name = name;
        this.tier = tier;
        this.rail = rail;
        this.position = position;
    }

    boolean isPort() {
        return tier == 0;
    }

    /** Of a port. */
    Link uplink() {
        return links.getFirst();
    }
}
