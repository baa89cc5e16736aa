package io.rankwire.internal.window;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.spi.RemoteMemory;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Carries out the commands for one rank's part, in the order of their coming, on whichever thread drives the engine. */
public final class Target implements Task, Operation.Listener {
    private static final int MESSAGE_BYTES = Command.HEADER_BYTES + Command.MAX_DATA_BYTES;
    private static final int COMMANDS_PER_TURN = 64;

    private final Engine engine;
    private final Agenda agenda;
    private final Messenger messenger;
    private final Context context;
    private final Part part;
    private final Consumer<Failure> onFailure;
    private final Region inbox = new SegmentRegion(Arena.ofAuto().allocate(MESSAGE_BYTES, Raw.CACHE_LINE));
    private final Receive next = new Receive();
    private final ArrayDeque<Claimant> claimants = new ArrayDeque<>();
    private final List<DeviceMove.Exposure> exposures = new ArrayList<>();
    private boolean stopped;

    private record Claimant(int member, int answerTag, boolean exclusive) {}

    /** Starts to serve. {@code onFailure} hears of a lost member, which may have held a lock. */
    public Target(Engine engine, Messenger messenger, Context context, Part part, Consumer<Failure> onFailure) {
        this.engine = engine;
        this.agenda = engine.agenda();
        this.messenger = messenger;
        this.context = context;
        this.part = part;
        this.onFailure = onFailure;
        listen();
        resume();
    }

    public void stop() {
        stopped = true;
        messenger.withdraw(next, Failure.CANCELLED);
        for (DeviceMove.Exposure exposure : exposures) {
            if (!messenger.transportsClosed()) exposure.memory().deregister(exposure.key());
        }
        exposures.clear();
    }

    @Override
    public void onDone(Operation receive) {
        agenda.runOnce(this);
    }

    @Override
    public int advance() {
        for (int left = COMMANDS_PER_TURN; left > 0 && !stopped && next.isDone(); left--) {
            Failure failure = next.failure();
            if (failure != null) {
                stop();
                onFailure.accept(failure);
            } else if (serve(next.member(), Command.read(inbox.address()))) {
                listen();
            } else {
                break;
            }
        }
        if (!stopped && !(agenda.isClosing() && next.isDone())) resume();
        return 1;
    }

    private void listen() {
        next.prepare(context, Transfer.ANY, Command.TAG, inbox, 0, MESSAGE_BYTES);
        next.partOf("serving a window");
        engine.detach(next, 0);
        if (agenda.isClosing()) agenda.finish(next, Failure.JOB_CLOSED);
        else messenger.start(next);
    }

    private void resume() {
        if (next.isDone()) agenda.runOnce(this);
        else next.addListener(this);
    }

    /** Returns false if it must be tried again. The origin has checked the range. */
    private boolean serve(int origin, Command command) {
        Range memory = part.memory.slice(command.offset(), command.bytes());
        var data = new Range(inbox, Command.HEADER_BYTES, command.dataBytes());
        int tag = command.answerTag();
        switch (command.kind()) {
            case ACCUMULATE, SET, COMPARE_AND_SET -> {
                Range previous = tag == 0 ? Range.NONE : Range.of(new byte[(int) command.bytes()]);
                if (!part.tryUpdate(command, data, previous)) return false;
                if (tag != 0) answer(origin, tag, previous);
            }
            case PUT -> data.copyTo(memory, messenger.pool());
            case LONG_PUT -> receive(origin, command, memory);
            case GET, FLUSH -> answer(origin, tag, memory);
            case LOCK, LOCK_SHARED -> {
                if (claimants.isEmpty()) part.markQueued(true);
                claimants.add(new Claimant(origin, tag, command.kind() == Command.Kind.LOCK));
                grant();
            }
            case UNLOCK -> {
                if (part.unlock()) grant();
                answer(origin, tag, Range.NONE);
            }
            case NUDGE -> grant();
            case EXPOSE -> answer(origin, tag, Range.of(expose(context.rankOf(origin))));
        }
        if (!part.memory.region().alive()) onFailure.accept(Failure.MEMORY_CLOSED);
        return true;
    }

    private void receive(int origin, Command put, Range memory) {
        Access arrival = new Access(engine, messenger, context, "put").receive(origin, put.dataTag(), memory);
        arrival.addListener(done -> agenda.runOnce(() -> {
            Failure failure = done.failure();
            if (failure == null) answer(origin, put.answerTag(), Range.NONE);
            else onFailure.accept(failure);
            return 1;
        }));
        arrival.seal();
    }

    private void grant() {
        while (!claimants.isEmpty() && part.tryLock(claimants.peek().exclusive, true)) {
            Claimant first = claimants.remove();
            if (claimants.isEmpty()) part.markQueued(false);
            answer(first.member, first.answerTag, Range.NONE);
        }
    }

    private long[] expose(int rank) {
        Range memory = part.memory;
        RemoteMemory device = memory.suitsDevices() ? messenger.remoteMemoryOf(rank) : null;
        long key = device == null
                ? RemoteMemory.REFUSED
                : device.exposeInOrder(memory.region(), memory.offset(), memory.bytes());
        if (device == null || key == RemoteMemory.REFUSED) return new long[2];
        long address = memory.region().address() + memory.offset();
        exposures.add(new DeviceMove.Exposure(rank, device, address, key));
        return new long[] {address, key};
    }

    private void answer(int origin, int tag, Range data) {
        if (agenda.isClosing()) return;
        boolean gone = messenger.sendNow(context, origin, tag, 0, data.region(), data.offset(), data.bytes());
        if (!gone) new Access(engine, messenger, context, "answer").send(origin, tag, data);
    }
}
