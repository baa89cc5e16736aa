package io.rankwire.mpi.internal;

import static java.util.Objects.requireNonNull;

import io.rankwire.Bridge;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Port;
import io.rankwire.Request;
import io.rankwire.Span;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator of MPI, within one group or between two. Ranks and tags are in the dialect's numbers. */
public final class Channel {
    /** How long ranks wait for others that are on their way to a port. It is Open MPI's limit. */
    public static final Duration MEETING_TIME = Duration.ofMinutes(10);

    public final Session session;

    /** This rank's own group. */
    public final Communicator local;

    public final Messages messages;
    public final @Nullable Topology topology;

    private final @Nullable Bridge bridge;
    private final Communicator all;
    private final Collectives blocking;
    private final Collectives nonBlocking;
    private @Nullable Request copying;

    Channel(Session session, Communicator local, @Nullable Bridge bridge, @Nullable Topology topology) {
        this.session = session;
        this.local = local;
        this.bridge = bridge;
        this.topology = topology;
        messages = new Messages(
                session,
                bridge == null ? local : bridge,
                bridge == null ? local.size() : bridge.remote().size());
        all = bridge == null ? local : bridge.merge(false);
        blocking =
                bridge == null ? new WithinGroup(local, false) : new BetweenGroups(session.dialect, bridge, all, false);
        nonBlocking =
                bridge == null ? new WithinGroup(local, true) : new BetweenGroups(session.dialect, bridge, all, true);
    }

    /** Blocking ones return what is done. */
    public Collectives collectives(boolean async) {
        return async ? nonBlocking : blocking;
    }

    public boolean isInter() {
        return bridge != null;
    }

    /** The group that messages go to. */
    public Group remote() {
        return bridge == null ? local.group() : bridge.remote();
    }

    public Groups.Likeness compare(Channel other) {
        if (equals(other)) return Groups.Likeness.IDENTICAL;
        if (isInter() != other.isInter()) return Groups.Likeness.UNEQUAL;
        return Collections.max(List.of(
                Groups.Likeness.CONGRUENT,
                Groups.compare(local.group(), other.local.group()),
                Groups.compare(remote(), other.remote())));
    }

    public Channel dup() {
        awaitCopy();
        return bridge == null ? like(local.dup()) : copy();
    }

    /** Makes the duplicate with calls that are not collectives of this communicator, so those may go on meanwhile. */
    public Later<Channel> dupAsync() {
        Request earlier = copying;
        Later<Channel> coming = session.inBackground(() -> {
            if (earlier != null) earlier.await();
            return copy();
        });
        copying = coming.ended();
        return coming;
    }

    /** Null for the undefined colour. */
    public @Nullable Channel split(int colour, int key) {
        boolean out = colour == session.dialect.undefined();
        ErrorClass.ARG.require(out || colour >= 0, "a colour is from 0, or UNDEFINED");
        // Every colour from 0 is the program's to use, and UNDEFINED needs one too: each becomes the first rank that
        // has it.
        int[] colours = new int[local.size()];
        local.allGather(Span.of(new int[] {colour}), Span.of(colours));
        Communicator part = local.split(
                IntStream.range(0, colours.length)
                        .filter(rank -> colours[rank] == colour)
                        .min()
                        .orElseThrow(),
                key);
        if (!out) return plain(part);
        part.close();
        return null;
    }

    public @Nullable Channel splitByHost(boolean takesPart, int key) {
        try (Communicator host = local.splitByHost()) {
            return plain(host).split(takesPart ? 0 : session.dialect.undefined(), key);
        }
    }

    /** Null outside the group. */
    public @Nullable Channel subset(Group group) {
        ErrorClass.GROUP.require(
                group.difference(local.group()).size() == 0, "the group has ranks that the communicator has not");
        awaitCopy();
        return group.rank() < 0 ? null : plain(local.subset(group));
    }

    /** Connects this group to another. Only the leader asks for the channel on which it meets the other's. */
    public Channel connect(int leader, Supplier<Channel> meeting, int remoteLeader, int tag) {
        Communicator world = session.job.world();
        Group mine = local.group();
        Channel peers = local.rank() == Groups.checked(mine, leader)[0] ? meeting.get() : null;
        int[] theirs = null;
        if (peers != null) {
            // A leader names its ranks only if they and the other leader are all of its own job.
            Group involved = mine.union(peers.remote().select(Groups.checked(peers.remote(), remoteLeader)));
            int[] ranks = IntStream.range(0, involved.difference(world.group()).size() > 0 ? 0 : mine.size())
                    .map(rank -> mine.translate(rank, world.group()))
                    .toArray();
            theirs = peers.messages.swap(ranks, Codec.INTS, remoteLeader, tag);
            if (ranks.length == 0) theirs = ranks;
        }
        theirs = local.bcast(theirs, Codec.INTS, leader);
        if (theirs.length == 0) return session.link(bridgeByPort(leader, peers, remoteLeader, tag));
        Bridge opened = world.bridge(mine, world.group().select(theirs));
        return new Channel(session, opened.local(), opened, null);
    }

    /** Each leader opens a port, and the side whose name is the lesser accepts. */
    private Bridge bridgeByPort(int leader, @Nullable Channel peers, int remoteLeader, int tag) {
        try (Port port = peers == null ? null : session.job.openPort()) {
            String target = null;
            if (peers != null && port != null) {
                String other = peers.messages.swap(port.name(), Codec.STRING, remoteLeader, tag);
                target = port.name().compareTo(other) < 0 ? "" : other;
            }
            target = local.bcast(target, Codec.STRING, leader);
            return target.isEmpty()
                    ? local.accept(port, leader, MEETING_TIME)
                    : local.connect(target, leader, MEETING_TIME);
        }
    }

    public Channel merge(boolean high) {
        return plain(requireNonNull(bridge).merge(high));
    }

    public void free() {
        ErrorClass.COMM.require(
                !equals(session.world) && !equals(session.self), "a predefined communicator cannot be freed");
        awaitCopy();
        session.links.remove(this);
        if (topology != null) topology.graph().close();
        if (bridge != null) bridge.close();
        all.close();
    }

    Channel plain(Communicator communicator) {
        return new Channel(session, communicator, null, null);
    }

    Channel with(Topology shape) {
        return new Channel(session, shape.graph().communicator(), null, shape);
    }

    private Channel copy() {
        if (bridge == null) return like(local.subset(local.group()));
        Bridge opened = all.bridge(local.group(), bridge.remote());
        return new Channel(session, opened.local(), opened, null);
    }

    private Channel like(Communicator communicator) {
        return topology == null ? plain(communicator) : with(topology.on(communicator));
    }

    private void awaitCopy() {
        if (copying != null) copying.await();
    }
}
