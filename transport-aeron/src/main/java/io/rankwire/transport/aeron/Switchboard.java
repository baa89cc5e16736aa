package io.rankwire.transport.aeron;

import io.aeron.protocol.SetupFlyweight;
import io.rankwire.internal.net.Burst;
import io.rankwire.internal.net.Directory;
import io.rankwire.internal.net.NetPath;
import io.rankwire.spi.TransportContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.agrona.collections.Int2ObjectHashMap;

/** Makes a lane, with both its streams, when either end first asks for it. */
final class Switchboard implements Inlet.Gate {
    final List<AeronLane> lanes = new ArrayList<>();

    private final AeronTransport transport;
    private final TransportContext context;
    private final Directory directory;
    private final Driver driver;
    private final Sizes sizes;
    private final Keys keys;
    private final IntFunction<Keys> keysOf;
    private final Int2ObjectHashMap<AeronLane> byId = new Int2ObjectHashMap<>();
    private final BitSet muted = new BitSet();
    private final ArrayDeque<AeronLane> unpublished = new ArrayDeque<>();
    private final ArrayDeque<AeronLane> unseen = new ArrayDeque<>();

    /** Lanes that this host has no route for, as when its link is down. They wait as in any other partition. */
    private final List<AeronLane> unrouted = new ArrayList<>();

    Switchboard(
            AeronTransport transport,
            TransportContext context,
            Directory directory,
            Driver driver,
            Sizes sizes,
            IntFunction<Keys> keysOf) {
        this.transport = transport;
        this.context = context;
        this.directory = directory;
        this.driver = driver;
        this.sizes = sizes;
        this.keys = keysOf.apply(context.rank());
        this.keysOf = keysOf;
    }

    AeronLane lane(int peer, int rail) {
        int id = Keys.laneId(peer, rail);
        AeronLane lane = byId.get(id);
        if (lane != null) return lane;
        var address =
                new InetSocketAddress(directory.rails(peer).get(rail).remote().address(), directory.port(peer));
        lane = new AeronLane(
                peer, rail, address, new FrameParser(peer, keys.proof(id)), transport, driver, new Burst(context));
        if (muted.get(peer)) lane.mute();
        byId.put(id, lane);
        lanes.add(lane);
        unpublished.add(lane);
        return lane;
    }

    /** Mutes the lanes from a peer, now and when they are made. */
    void mute(int peer) {
        muted.set(peer);
        for (int rail = 0; directory.hasRail(peer, rail); rail++) {
            AeronLane lane = byId.get(Keys.laneId(peer, rail));
            if (lane != null) lane.mute();
        }
    }

    boolean hasWork() {
        return !unpublished.isEmpty() || !unseen.isEmpty();
    }

    void retryUnrouted() {
        unpublished.addAll(unrouted);
        unrouted.clear();
    }

    /** Makes the logs that have been asked for. In the {@link Shelter}, and not from within the driver or a sink. */
    void connect() {
        for (AeronLane lane = unseen.poll(); lane != null; lane = unseen.poll()) {
            try {
                lane.image = driver.awaitImage(keys.sessionId(Keys.laneId(lane.peer, lane.rail)));
            } catch (IOException e) {
                lane.fail("cannot take its stream: " + e.getMessage());
            }
        }
        for (AeronLane lane = unpublished.poll(); lane != null; lane = unpublished.poll()) {
            if (lane.wantsPublication() && !postpone(lane)) publish(lane);
        }
        driver.tidy();
    }

    @Override
    public boolean admits(SetupFlyweight setup) {
        int id = keys.laneIdOf(setup.sessionId());
        if (setup.streamId() != keys.streamId() || !directory.hasRail(Keys.rankOf(id), Keys.railOf(id))) return false;
        if (setup.initialTermId() != keys.initialTermId(id) || setup.termLength() != sizes.termBytes()) return false;
        AeronLane lane = lane(Keys.rankOf(id), Keys.railOf(id));
        if (lane.admitted) return false;
        lane.admitted = true;
        unseen.add(lane);
        if (!unpublished.contains(lane) && !unrouted.contains(lane)) unpublished.add(lane);
        return true;
    }

    @Override
    public boolean knows(int streamId, int sessionId) {
        AeronLane lane = byId.get(keys.laneIdOf(sessionId));
        return streamId == keys.streamId() && lane != null && lane.image != null;
    }

    private void publish(AeronLane lane) {
        NetPath path = directory.rails(lane.peer).get(lane.rail);
        Keys theirs = keysOf.apply(lane.peer);
        int id = Keys.laneId(context.rank(), lane.rail);
        try {
            lane.attach(driver.publish(lane.address, sizes.datagramBytes(path), theirs, id), theirs.proof(id));
        } catch (IOException e) {
            if (!postpone(lane)) lane.fail("cannot open a stream: " + e.getMessage());
        }
    }

    /** Returns false, and does nothing, if the lane has a route. Connecting a UDP socket sends nothing. */
    private boolean postpone(AeronLane lane) {
        try (var probe = DatagramChannel.open()) {
            probe.connect(lane.address);
            return false;
        } catch (IOException e) {
            lane.obstacle = e.getMessage();
            unrouted.add(lane);
            return true;
        }
    }
}
