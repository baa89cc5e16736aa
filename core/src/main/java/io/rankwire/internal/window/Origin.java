package io.rankwire.internal.window;

import static java.util.Objects.requireNonNull;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.spi.RemoteMemory;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One rank's way to the parts of a window. Methods that return an {@link Access} do not wait for it. Those that wait let
 * go of the lock meanwhile, and say what went wrong through the access.
 */
public final class Origin {

    private final Engine engine;
    private final Agenda agenda;
    private final Messenger messenger;
    private final Context context;
    private final Consumer<Failure> onFailure;

    /** By member: its part, if that is in this rank's reach. */
    private final @Nullable Part[] parts;

    private final Int2ObjectHashMap<Optional<DeviceMove.Exposure>> exposures = new Int2ObjectHashMap<>();

    /** By member: the accesses that a flush must wait for. One that fails stays, so that the flush fails. */
    private final Int2ObjectHashMap<Set<Access>> unfinished = new Int2ObjectHashMap<>();

    /** By member: how many commands without an answer it was sent, and how many of those a flush has confirmed. */
    private final long[] unanswered;

    private final long[] confirmed;

    private int tags;

    /** {@code onFailure} must fail the window. */
    public Origin(
            Engine engine, Messenger messenger, Context context, @Nullable Part[] parts, Consumer<Failure> onFailure) {
        this.engine = engine;
        this.agenda = engine.agenda();
        this.messenger = messenger;
        this.onFailure = onFailure;
        this.context = context;
        this.parts = parts;
        unanswered = new long[parts.length];
        confirmed = new long[parts.length];
    }

    /** An access with nothing in it yet. */
    public Access newAccess(String call) {
        return new Access(engine, messenger, context, call);
    }

    /** A put or a get. Its end frees the local memory, and a flush makes sure of the rest. */
    public Access move(String call, int member, long offset, Range local, boolean put) {
        Access access = newAccess(call);
        Part part = parts[member];
        DeviceMove.Exposure exposure = part == null && local.suitsDevices() ? exposureOf(member) : null;
        if (part != null) {
            Range remote = part.memory.slice(offset, local.bytes());
            if (put) local.copyTo(remote, messenger.pool());
            else remote.copyTo(local, messenger.pool());
            if (!local.region().alive() || !remote.region().alive()) access.fail(Failure.MEMORY_CLOSED);
        } else if (exposure != null) {
            var move = new DeviceMove(agenda, messenger, exposure, local, offset, put);
            move.addListener(_ -> {
                if (move.wasRefused()) moveByMessages(access, member, offset, local, put);
            });
            access.include(move, local.bytes());
            agenda.keepPolling(move);
            move.advance();
        } else {
            moveByMessages(access, member, offset, local, put);
        }
        return track(member, access.seal());
    }

    /** An atomic update, a piece at a time. {@code previous} may be empty. It waits for all but the answers. */
    public Access update(String call, int member, Command whole, Range data, Range previous) {
        Access access = newAccess(call);
        Part part = parts[member];
        if (part != null) {
            while (!part.tryUpdate(whole, data, previous) && !agenda.isClosing()) {
                engine.waits().missed(access);
                if (!engine.poll()) engine.giveWay();
            }
            agenda.checkRunning(call);
            if (agenda.isClosing()) access.fail(Failure.JOB_CLOSED);
            if (!data.region().alive() || !previous.region().alive()) access.fail(Failure.MEMORY_CLOSED);
            return access.seal();
        }
        for (long done = 0; done < whole.bytes() && access.failure() == null; done += Command.MAX_DATA_BYTES) {
            long bytes = Math.min(Command.MAX_DATA_BYTES, whole.bytes() - done);
            int tag = previous.bytes() == 0 ? 0 : expect(access, member, previous.slice(done, bytes));
            var piece = new Command(whole.kind(), whole.operator(), whole.type(), tag, whole.offset() + done, bytes);
            engine.await(send(access, member, piece, data.slice(done, piece.dataBytes())), Long.MAX_VALUE, false);
        }
        return track(member, access.seal());
    }

    public Access lock(String call, int member, boolean exclusive) {
        Access access = newAccess(call);
        Part part = parts[member];
        if (part == null || !part.tryLock(exclusive, false)) {
            ask(access, member, exclusive ? Command.Kind.LOCK : Command.Kind.LOCK_SHARED, Range.NONE);
        }
        return access.seal();
    }

    /** Call it after {@link #drain}. It confirms earlier commands as a flush does. */
    public void unlock(Access access, int member) {
        Part part = parts[member];
        if (part == null) confirm(access, member, Command.Kind.UNLOCK);
        else if (part.unlock()) send(access, member, Command.of(Command.Kind.NUDGE, 0, 0, 0), Range.NONE);
    }

    /** Waits for the accesses to a member that are under way, and passes their failure to {@code access}. */
    public void drain(Access access, int member) {
        Set<Access> pending = unfinished.getOrDefault(member, Set.of());
        while (!pending.isEmpty()) {
            Access earlier = pending.iterator().next();
            engine.await(earlier, Long.MAX_VALUE, false);
            pending.remove(earlier);
            Failure failure = earlier.failure();
            if (failure != null) access.fail(failure);
        }
    }

    /** Has {@code access} end once a member has carried out all commands so far. */
    public void confirm(Access access, int member) {
        if (confirmed[member] < unanswered[member]) confirm(access, member, Command.Kind.FLUSH);
    }

    private void confirm(Access access, int member, Command.Kind kind) {
        long sent = unanswered[member];
        ask(access, member, kind, Range.NONE);
        access.addListener(_ -> confirmed[member] = Math.max(confirmed[member], sent));
    }

    private void moveByMessages(Access access, int member, long offset, Range local, boolean put) {
        if (!put) {
            send(
                    access,
                    member,
                    Command.of(Command.Kind.GET, expect(access, member, local), offset, local.bytes()),
                    Range.NONE);
        } else if (local.bytes() <= Command.MAX_DATA_BYTES) {
            send(access, member, Command.of(Command.Kind.PUT, 0, offset, local.bytes()), local);
        } else {
            var arrival = new Access(engine, messenger, context, "put");
            int tag = expect(arrival, member, Range.NONE);
            track(member, arrival.seal());
            Command command = Command.of(Command.Kind.LONG_PUT, tag, offset, local.bytes());
            send(access, member, command, Range.NONE);
            if (!agenda.isClosing()) access.send(member, command.dataTag(), local);
        }
    }

    /** The first use of a device takes a round trip. */
    private DeviceMove.@Nullable Exposure exposureOf(int member) {
        if (!exposures.containsKey(member)) {
            int rank = context.rankOf(member);
            RemoteMemory device = messenger.remoteMemoryOf(rank);
            long[] place = new long[2];
            if (device != null && device.mover() == RemoteMemory.Mover.DEVICE) {
                var access = new Access(engine, messenger, context, "the first access");
                ask(access, member, Command.Kind.EXPOSE, Range.of(place));
                engine.await(access.seal(), Long.MAX_VALUE, false);
            }
            boolean exposed = device != null && place[0] != 0;
            exposures.put(
                    member,
                    exposed
                            ? Optional.of(new DeviceMove.Exposure(rank, requireNonNull(device), place[0], place[1]))
                            : Optional.empty());
        }
        return requireNonNull(exposures.get(member)).orElse(null);
    }

    private void ask(Access access, int member, Command.Kind kind, Range answer) {
        send(access, member, Command.of(kind, expect(access, member, answer), 0, 0), Range.NONE);
    }

    private int expect(Access access, int member, Range answer) {
        int tag = Command.FIRST_ANSWER_TAG + (tags++ & (Command.FIRST_ANSWER_TAG - 1));
        if (agenda.isClosing()) access.fail(Failure.JOB_CLOSED);
        else access.receive(member, tag, answer);
        return tag;
    }

    private Operation send(Access access, int member, Command command, Range data) {
        if (agenda.isClosing()) {
            access.fail(Failure.JOB_CLOSED);
            return Operation.FINISHED;
        }
        long bytes = Command.HEADER_BYTES + data.bytes();
        var message = new Range(new RawRegion().at(messenger.pool().take(bytes)), 0, bytes);
        long address = message.region().address();
        command.write(address);
        data.region().copyTo(data.offset(), address + Command.HEADER_BYTES, data.bytes());
        if (!data.region().alive()) {
            messenger.pool().give(address, bytes);
            onFailure.accept(Failure.MEMORY_CLOSED); // An answer may be expected already, and only this ends that wait.
            access.fail(Failure.MEMORY_CLOSED);
            return Operation.FINISHED;
        }
        if (command.answerTag() == 0 && command.kind() != Command.Kind.NUDGE) unanswered[member]++;
        Operation sent = messenger.sendNow(context, member, Command.TAG, 0, message.region(), 0, bytes)
                ? Operation.FINISHED
                : access.send(member, Command.TAG, message);
        if (sent.isDone()) messenger.pool().give(address, bytes);
        else sent.addListener(_ -> messenger.pool().give(address, bytes));
        return sent;
    }

    private Access track(int member, Access access) {
        if (access.isDone()) return access;
        Set<Access> pending = unfinished.computeIfAbsent(member, _ -> new LinkedHashSet<>());
        pending.add(access);
        access.addListener(done -> {
            if (done.failure() == null) pending.remove(access);
        });
        return access;
    }
}
