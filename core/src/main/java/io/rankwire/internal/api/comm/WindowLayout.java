package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.Codec;
import io.rankwire.CollectiveMismatchException;
import io.rankwire.DataType;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.rank.Rank;
import io.rankwire.internal.api.span.BuiltinType;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.api.span.Spans;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.shm.Segment;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.NativePressure;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.transport.shm.HostSegment;
import io.rankwire.internal.window.Part;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a new window, by member. The ranks of a host keep theirs in one mapping:
 *
 * <pre>
 * 0 identity   128 a control block for each of them   then each one's memory, from a cache line's start
 * </pre>
 *
 * @param bytes of each member's part
 * @param memories those in this rank's reach
 */
@SuppressWarnings("ArrayRecordComponent")
record WindowLayout(
        long[] bytes,
        @Nullable RegionSpan[] memories,
        @Nullable MemorySegment[] controls) {
    /** All members call this together. */
    static WindowLayout over(RankCommunicator channel, RegionSpan memory) {
        WindowLayout layout = survey(channel, memory.type(), memory.bytes());
        layout.keepPrivate(channel.rank(), memory);
        return layout;
    }

    /** All members call this together. */
    static WindowLayout allocate(RankCommunicator channel, DataType type, long count) {
        WindowLayout layout = survey(channel, type, count * type.bytes());
        Member self = channel.member;
        Segment segment = self.job.segment;
        int[] neighbours = IntStream.range(0, self.size)
                .filter(member ->
                        member == self.rank || (segment != null && segment.reaches(self.context.rankOf(member))))
                .toArray();
        long[] starts = new long[neighbours.length + 1];
        starts[0] = (1L + neighbours.length) * Part.CONTROL_BYTES;
        for (int i = 0; i < neighbours.length; i++) {
            starts[i + 1] = Raw.align(starts[i] + layout.bytes[neighbours[i]], Raw.CACHE_LINE);
        }
        MemorySegment all = map(channel, neighbours, starts[neighbours.length]);
        for (int i = 0; i < neighbours.length; i++) {
            int member = neighbours[i];
            layout.memories[member] = (RegionSpan) Span.of(all.asSlice(starts[i], layout.bytes[member]), type);
            layout.controls[member] = all.asSlice((1L + i) * Part.CONTROL_BYTES, Part.CONTROL_BYTES);
        }
        return layout;
    }

    @Nullable
    Part partOf(Rank job, int member) {
        RegionSpan memory = memories[member];
        return memory == null
                ? null
                : new Part(job.messenger, job.reducers, memory.range(), requireNonNull(controls[member]));
    }

    private void keepPrivate(int member, RegionSpan memory) {
        memories[member] = memory;
        controls[member] = Arena.ofAuto().allocate(Part.CONTROL_BYTES, Raw.CACHE_LINE);
    }

    private static WindowLayout survey(RankCommunicator channel, DataType type, long ownBytes) {
        int size = channel.size();
        long[] facts = new long[2 * size];
        Span own = Span.of(new long[] {ownBytes, BuiltinType.elementOf(type).code()});
        channel.calls.steps(Purpose.WINDOW, 0).exchange(Collective.ALL_GATHER, own, Span.of(facts), null);
        for (int member = 1; member < size; member++) {
            if (facts[2 * member + 1] == facts[1]) continue;
            throw new CollectiveMismatchException(channel.member.context.name() + ": rank " + member + " passed "
                    + ElementType.ofCode((int) facts[2 * member + 1]) + ", rank 0 passed "
                    + ElementType.ofCode((int) facts[1])
                    + "; every rank must pass the same type");
        }
        long[] bytes =
                IntStream.range(0, size).mapToLong(member -> facts[2 * member]).toArray();
        return new WindowLayout(bytes, new RegionSpan[size], new MemorySegment[size]);
    }

    /** The garbage collector unmaps it, so a span of it is safe for as long as anybody has one. */
    private static MemorySegment map(RankCommunicator channel, int[] neighbours, long bytes) {
        Arena arena = Arena.ofAuto();
        var segment = new HostSegment(bytes, arena);
        MemorySegment memory = MemorySegment.NULL;
        String problem = "";
        try {
            String address = "";
            try {
                if (neighbours.length == 1) {
                    memory = Spans.allocate(DataType.BYTE, bytes).segment();
                } else if (!NativePressure.makeRoom(bytes)) {
                    problem = "the host's parts take " + bytes + " bytes, which is more than it has";
                } else if (neighbours[0] == channel.rank()) {
                    long identity = ThreadLocalRandom.current().nextLong();
                    address = identity + " " + segment.create(channel.member.job.owner.sharedFolder(), identity);
                }
            } catch (TransportUnavailableException | OutOfMemoryError e) {
                problem = String.valueOf(e.getMessage());
            }
            String[] identityAndPath =
                    channel.allGather(address, Codec.STRING).get(neighbours[0]).split(" ", 2);
            try {
                if (neighbours[0] != channel.rank() && identityAndPath.length == 2) {
                    segment.attach(Path.of(identityAndPath[1]), Long.parseLong(identityAndPath[0]));
                }
            } catch (TransportUnavailableException e) {
                problem = String.valueOf(e.getMessage());
            }
            List<String> problems = channel.allGather(problem, Codec.STRING);
            for (int rank = 0; rank < problems.size(); rank++) {
                if (problems.get(rank).isEmpty()) continue;
                throw new RankwireException(
                        channel.member.context.name() + ": on rank " + rank + ", " + problems.get(rank));
            }
            if (neighbours.length == 1) return memory;
            NativePressure.track(arena.scope(), bytes, () -> {});
            return segment.memory();
        } finally {
            segment.unlink();
        }
    }
}
