package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.Blocks;
import io.rankwire.Codec;
import io.rankwire.Span;
import io.rankwire.internal.api.codec.ValueCodec.Room;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.plan.schedule.Collective;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that move values of unknown size. The sizes go first. Each value then goes from where it was encoded to
 * an array of its own, so nothing is packed, and only one value, not their total, is bound by an array's length.
 */
final class ValueCollectives {
    private ValueCollectives() {}

    static <T> T bcast(RankCommunicator comm, @Nullable T value, Codec<T> codec, int root) {
        return ValueCall.make(comm, Purpose.BCAST_VALUE, codec, root, call -> bcast(call, value));
    }

    /** The steps of a broadcast, for an allReduce too. */
    static <T> T bcast(ValueCall<T> call, @Nullable T value) {
        Span mine = call.isRoot() ? call.encode(value) : call.nothing;
        long bytes = call.check();
        if (call.isRoot()) {
            call.steps.move(Collective.BCAST, null, mine, null, null);
            return requireNonNull(value);
        }
        Room<T> room = call.codec.roomFor(bytes);
        call.steps.move(Collective.BCAST, null, room.span(), null, null);
        return call.decode(room, call.steps.root);
    }

    /** With no root, an allGather. */
    static <T> List<T> gather(RankCommunicator comm, T value, Codec<T> codec, @Nullable Integer root) {
        Purpose purpose = root == null ? Purpose.ALL_GATHER_VALUES : Purpose.GATHER_VALUES;
        return ValueCall.make(comm, purpose, codec, root == null ? 0 : root, call -> {
            Span mine = call.encode(value);
            long[] bytes = call.checkEach();
            if (root != null && !call.isRoot()) {
                call.steps.move(Collective.GATHER, mine, null, Blocks.of(0), null);
                return List.of();
            }
            List<Room<T>> rooms = roomsFor(call, bytes);
            Collective collective = root == null ? Collective.ALL_GATHER : Collective.GATHER;
            move(call, collective, new Span[] {mine}, rooms);
            return decodeAll(call, rooms);
        });
    }

    static <T> T scatter(RankCommunicator comm, @Nullable List<? extends T> values, Codec<T> codec, int root) {
        return ValueCall.make(comm, Purpose.SCATTER_VALUES, codec, root, call -> {
            Span[] encoded = call.isRoot() ? call.encodeAll(values) : new Span[] {call.nothing};
            call.check();
            long[] bytes = new long[1];
            call.steps.exchange(Collective.SCATTER, Span.of(bytesOf(encoded)), Span.of(bytes), null);
            Room<T> room = call.codec.roomFor(bytes[0]);
            call.steps.move(Collective.SCATTER, Span.concat(encoded), room.span(), blocksOf(encoded), null);
            return call.decode(room, root);
        });
    }

    static <T> List<T> allToAll(RankCommunicator comm, List<? extends T> values, Codec<T> codec) {
        return ValueCall.make(
                comm, Purpose.ALL_TO_ALL_VALUES, codec, 0, call -> decodeAll(call, shuffle(call, values)));
    }

    /** A method of its own, so that the encoded input is garbage before anything is decoded. */
    private static <T> List<Room<T>> shuffle(ValueCall<T> call, List<? extends T> values) {
        Span[] encoded = call.encodeAll(values);
        call.check();
        long[] bytes = new long[encoded.length];
        call.steps.exchange(Collective.ALL_TO_ALL, Span.of(bytesOf(encoded)), Span.of(bytes), null);
        List<Room<T>> rooms = roomsFor(call, bytes);
        move(call, Collective.ALL_TO_ALL, encoded, rooms);
        return rooms;
    }

    private static <T> void move(ValueCall<T> call, Collective collective, Span[] outgoing, List<Room<T>> rooms) {
        Span[] incoming = rooms.stream().map(Room::span).toArray(Span[]::new);
        boolean toAll = collective == Collective.ALL_TO_ALL;
        call.steps.move(
                collective,
                Span.concat(outgoing),
                Span.concat(incoming),
                blocksOf(toAll ? outgoing : incoming),
                toAll ? blocksOf(incoming) : null);
    }

    private static <T> List<Room<T>> roomsFor(ValueCall<T> call, long[] bytes) {
        List<Room<T>> rooms = new ArrayList<>(bytes.length);
        for (long each : bytes) rooms.add(call.codec.roomFor(each));
        return rooms;
    }

    /** Lets go of each room as it is decoded. */
    private static <T> List<T> decodeAll(ValueCall<T> call, List<Room<T>> rooms) {
        List<T> values = new ArrayList<>(rooms.size());
        Collections.reverse(rooms);
        while (!rooms.isEmpty()) values.add(call.decode(rooms.removeLast(), values.size()));
        return Collections.unmodifiableList(values);
    }

    private static long[] bytesOf(Span[] spans) {
        return Arrays.stream(spans).mapToLong(Span::bytes).toArray();
    }

    private static Blocks blocksOf(Span[] spans) {
        return Blocks.of(Arrays.stream(spans).mapToLong(Span::count).toArray());
    }
}
