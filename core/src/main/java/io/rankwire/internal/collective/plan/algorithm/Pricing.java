package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.GroupWork;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Link;
import io.rankwire.internal.topology.Placement;

/**
 * The time in nanoseconds of one round of each traffic pattern, on one team.
 *
 * <p>A round takes its latency plus the longest of three: what one member sends, what the busiest shared link carries,
 * and the work on the fullest host divided among its cores. Where ranks outnumber cores it also waits for each of them to
 * have had a turn. Only exactly rounded arithmetic is used, so that all ranks get the same figures.
 */
public final class Pricing {
    /** A local step costs the executor about as much as this many more bytes in it would. */
    public static final double LOCAL_STEP_BYTES = 256;

    /** Reads of the members' flags overlap, so each adds only this part of a latency. */
    private static final double LINE_SHARE = 1.0 / 16;

    /** A longer message leaves only when its receiver is ready. */
    private static final double EAGER_BYTES = 64 << 10;

    /** The slowdown when senders meet at one receiver while others idle. {@code jrun sim} shows 1.5 to 1.8 on a crossbar. */
    public static final double INCAST = 1.6;

    /**
     * How the team lies in the groups of one level.
     *
     * @param most members in the fullest group
     * @param run the average length of a run of members in one group
     * @param alignment the largest power of two that divides the start of every run
     * @param bytesPerNs this team's share of the way out of the fullest group
     * @param collides whether flows can meet on one uplink, as they do unless each group is one run and all are equally long
     */
    private record Level(int most, double run, int alignment, double bytesPerNs, double latencyNs, boolean collides) {
        double runsInGroup() {
            return Math.max(1, Math.floor(most / Math.ceil(run)));
        }
    }

    private enum Pattern {
        SHIFT,
        HOP,
        SWAP,
        FAN,
        SPREAD,
        EVERYONE
    }

    private final int size;
    private final Level[] levels;
    private final Link near;
    private final Link far;
    private final HostSpeed speed;
    private final double ranksOnHost;
    private final double cores;
    private final double turnNs;

    Pricing(Team team) {
        Placement placement = team.placement;
        size = team.size();
        near = placement.links().withinHost();
        far = placement.links().betweenHosts();
        speed = placement.speed();
        levels = new Level[placement.levels()];
        for (int level = 0; level < levels.length; level++) levels[level] = survey(team, level);
        double crowding = 0;
        int hostCores = 1;
        for (int i = 0; i < size; i++) {
            if (placement.crowding(team.rank(i)) > crowding) {
                crowding = placement.crowding(team.rank(i));
                hostCores = placement.seat(team.rank(i)).hostCores();
            }
        }
        ranksOnHost = levels[0].most() * team.company[0];
        cores = crowding > 1 ? Math.clamp(hostCores, 1, ranksOnHost) : ranksOnHost;
        turnNs = crowding > 1 ? speed.switchNs() * crowding : 0;
    }

    private static Level survey(Team team, int level) {
        int[] members = new int[team.placement.size()];
        int most = 0;
        int fullest = 0;
        for (int i = 0; i < team.size(); i++) {
            int count = ++members[team.placement.group(level, team.rank(i))];
            if (count > most) {
                most = count;
                fullest = team.rank(i);
            }
        }
        int[] starts = Tiers.runs(team, level);
        Placement.Exit exit = team.placement.exit(level, fullest);
        double run = (double) team.size() / (starts.length - 1);
        double bytesPerNs = exit.bytesPerNs() / team.company[level];
        return new Level(
                most, run, Tiers.alignment(starts), bytesPerNs, exit.latencyNs(), exit.linksApart() && run != most);
    }

    public int mostOnAHost() {
        return levels[0].most();
    }

    /** Every member sends {@code messages} of {@code bytes} each to members about {@code distance} round the ring. */
    public double shift(int distance, double messages, double bytes, boolean reduces) {
        return round(Pattern.SHIFT, distance, messages, bytes, reduces);
    }

    /** The average hop between neighbours, for data that passes each in turn. */
    public double hop(double bytes, boolean reduces) {
        return round(Pattern.HOP, 1, 1, bytes, reduces);
    }

    /** Members whose indices differ by the bit {@code distance} exchange a message. */
    public double swap(int distance, double bytes, boolean reduces) {
        return round(Pattern.SWAP, distance, 1, bytes, reduces);
    }

    /** One level of a tree: parents send to, or receive from, {@code children} that lie {@code stride} apart. */
    public double fan(int stride, int children, double bytes, boolean reduces) {
        return round(Pattern.FAN, stride, children, bytes, reduces);
    }

    /** Every member sends to {@code peers} others that are spread over the whole team. */
    public double everyone(double peers, double bytes, boolean reduces) {
        return round(Pattern.EVERYONE, 1, peers, bytes, reduces);
    }

    /**
     * How many times longer messages to everyone take if the members start out of step. Long ones then leave in the order in
     * which their receivers get ready, which is the same for all senders.
     */
    public double incast(double messageBytes) {
        if (mostOnAHost() == size) return 1;
        // Of a receiver's senders, all but one can be in each other's way.
        return Math.clamp(messageBytes / EAGER_BYTES, 1, 1 + (INCAST - 1) * (size - 2) / (size - 1));
    }

    /** A run of {@code senders} each send {@code messages} to the members before the run, or receive them. */
    public double spread(int senders, int messages, double bytes) {
        return round(Pattern.SPREAD, senders, messages, bytes, false);
    }

    /** A group step of the whole team. {@code bytes} is the vector, or all blocks together. */
    public double groupStep(Collective pattern, double bytes) {
        GroupWork work = GroupWork.of(pattern, size, bytes);
        boolean fromRoot = pattern == Collective.BCAST || pattern == Collective.SCATTER;
        double lines = Math.clamp(size - 2L, 0, fromRoot ? 1 : size);
        double chunkNs = (1 + lines * LINE_SHARE) * near.latencyNs() + 2 * near.overheadNs() / 3 * slowdown();
        // Ranks that share a core fetch a line only once between them.
        double workNs = (work.copiedBytes() + work.commonBytes() / slowdown()) / near.bytesPerNs()
                + work.reducedBytes() / speed.reduceBytesPerNs();
        // A root that works alone has a core to itself, unless the others' copies fill the rest.
        boolean rootWorks =
                pattern == Collective.REDUCE || pattern == Collective.GATHER || pattern == Collective.SCATTER;
        double sharing = rootWorks ? Math.max(1, 2 * slowdown() / size) : slowdown();
        double hiddenNs = (work.chunks() - work.waits()) * (chunkNs + turnNs / GroupStep.CHUNKS_AHEAD);
        return work.waits() * chunkNs + work.turns() * turnNs + Math.max(hiddenNs, workNs * sharing);
    }

    /** Every member copies {@code bytes}. */
    public double copy(double bytes) {
        return bytes / speed.copyBytesPerNs() * ranksOnHost / cores;
    }

    /** Every member combines two operands of {@code bytes}. */
    public double reduce(double bytes) {
        return bytes / speed.reduceBytesPerNs() * slowdown();
    }

    /** The wait for a core, which every dependent round suffers once. */
    public double turn() {
        return turnNs;
    }

    /** How many times longer work takes when every member has some. */
    public double slowdown() {
        return ranksOnHost / cores;
    }

    private double round(Pattern pattern, int distance, double messages, double bytes, boolean reduces) {
        if (size == 1 || messages <= 0) return 0;
        double latency = 0;
        double shared = 0;
        double remote = 0;
        for (int i = 0; i < levels.length && levels[i].most() < size; i++) {
            Level level = levels[i];
            double flows = flowsOut(level, pattern, distance, messages);
            if (flows == 0) break;
            // Routes by destination spread a regular pattern evenly over a switch's uplinks. In any other, some flows
            // pair up on one, and the round waits for them. Traffic to everyone evens out.
            boolean pairUp = level.collides() && pattern != Pattern.EVERYONE && pattern != Pattern.FAN;
            double collisions = pairUp ? Math.clamp(flows / messages, 1, 2) : 1;
            shared = Math.max(shared, collisions * flows * bytes / level.bytesPerNs());
            latency += level.latencyNs() * (pattern == Pattern.HOP ? 1 / level.run() : 1);
            if (i == 0) remote = Math.min(1, flows / (messages * (pattern == Pattern.FAN ? 1 : level.most())));
        }
        // Along a chain or to everyone, each member's messages are a mix. Otherwise the slowest member sets the pace.
        double slow = pattern == Pattern.HOP || pattern == Pattern.EVERYONE || remote == 0 ? remote : 1;
        if (pattern == Pattern.HOP) latency += (1 - remote) * near.latencyNs();
        else if (remote == 0) latency = near.latencyNs();
        double overhead = slow * far.overheadNs() + (1 - slow) * near.overheadNs();
        double reduction = reduces ? bytes / speed.reduceBytesPerNs() : 0;
        double nearNs = bytes / near.bytesPerNs();
        double farNs = bytes / far.bytesPerNs();
        double wire = pattern == Pattern.EVERYONE || pattern == Pattern.FAN
                ? Math.max(remote * farNs, (1 - remote) * nearNs)
                : Math.max(remote > 0 ? farNs : 0, remote < 1 ? nearNs : 0);
        double alone = (messages + 1) * overhead + Math.max(shared, messages * wire) + messages * reduction;

        // Both ends copy a message that stays on the host. Where cores are short, the network's copies count too.
        double farWork = far.overheadNs() + (turnNs > 0 ? farNs : 0);
        double each = 2 * (remote * farWork + (1 - remote) * (near.overheadNs() + nearNs)) + reduction;
        double senders = pattern == Pattern.FAN ? ranksOnHost / (distance * (messages + 1)) : ranksOnHost;
        if (pattern == Pattern.SPREAD) senders = ranksOnHost * Math.min(1, (double) distance / size);
        return latency + turnNs + Math.max(alone, senders * messages * each / cores);
    }

    /** The messages that leave the fullest group of a level. */
    private double flowsOut(Level level, Pattern pattern, int distance, double messages) {
        double leavers = Math.min(level.most(), Math.min(distance, size - distance) * level.runsInGroup());
        return switch (pattern) {
            case SHIFT, HOP -> Math.min(leavers, size - level.most()) * messages;
            case SWAP -> distance < level.alignment() ? 0 : Math.min(leavers, size - level.most());
            case SPREAD -> distance * messages < level.alignment() ? 0 : Math.min(distance, level.most()) * messages;
            case EVERYONE -> messages * level.most() * (size - level.most()) / (size - 1);
            case FAN -> {
                double span = distance * (messages + 1);
                double outside = Math.clamp(messages + 1 - level.run() / distance, 1, Math.max(1, messages));
                double parents = Math.clamp(level.most() / span, 1, level.runsInGroup());
                yield span <= level.alignment() ? 0 : outside * parents;
            }
        };
    }
}
