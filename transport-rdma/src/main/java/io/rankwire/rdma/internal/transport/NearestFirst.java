package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.topology.Machine;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.spi.TransportContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Orders a rank's ports. The first carries its short messages, which should not have to cross to another socket. */
public final class NearestFirst {
    private NearestFirst() {}

    /** Starts at the port nearest to {@code cpus}, and goes on round the list. A host's ranks take turns among equals. */
    public static List<Device> order(List<Device> ports, Machine machine, BitSet cpus, TransportContext context) {
        List<Machine.Device> places = new ArrayList<>();
        for (Device port : ports) places.add(placeOf(port.facts().name(), machine));
        int localRank = 0;
        for (int rank = 0; rank < context.rank(); rank++) {
            if (context.hostOf(rank) == context.hostOf(context.rank())) localRank++;
        }
        Machine.Device nearest = new Machine(machine.cpus(), places)
                .nearestDevice(cpus, true, localRank)
                .orElseThrow();
        List<Device> ordered = new ArrayList<>(ports);
        Collections.rotate(ordered, -places.indexOf(nearest));
        return ordered;
    }

    private static Machine.Device placeOf(String port, Machine machine) {
        for (Machine.Device adapter : machine.devices()) {
            if (adapter.rdma() && port.startsWith(adapter.name() + ":"))
                return new Machine.Device(port, true, adapter.numaNode());
        }
        return new Machine.Device(port, true, -1);
    }
}
