package io.rankwire.internal.window;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;

/** The transfers of one step in a window, which is done when they all are. They go on whether or not anybody waits. */
public final class Access extends Operation implements Operation.Listener {
    private final Engine engine;
    private final Agenda agenda;
    private final Messenger messenger;
    private final Context context;
    private final String call;
    private int pending = 1;

    public Access(Engine engine, Messenger messenger, Context context, String call) {
        this.engine = engine;
        this.agenda = engine.agenda();
        this.messenger = messenger;
        this.context = context;
        this.call = call;
    }

    public Send send(int member, int tag, Range data) {
        var send = new Send();
        send.prepare(context, member, tag, data.region(), data.offset(), data.bytes());
        send.partOf(call);
        include(send, data.bytes());
        messenger.start(send);
        return send;
    }

    public Access receive(int member, int tag, Range data) {
        var receive = new Receive();
        receive.prepare(context, member, tag, data.region(), data.offset(), data.bytes());
        receive.partOf(call);
        include(receive, data.bytes());
        messenger.start(receive);
        return this;
    }

    /** Adds an operation that is about to start. Whoever passes confined memory must wait for it. */
    void include(Operation part, long bytes) {
        pending++;
        engine.detach(part, bytes);
        part.addListener(this);
    }

    /** Says that nothing will be added. */
    public Access seal() {
        if (--pending == 0) agenda.finish(this);
        return this;
    }

    void fail(Failure cause) {
        noteFailure(cause);
    }

    @Override
    public void onDone(Operation part) {
        Failure failure = part.failure();
        if (failure != null) noteFailure(failure);
        seal();
    }

    @Override
    public String describe() {
        return call + " on " + context.name();
    }

    /** Any member may hold what it waits for. */
    @Override
    public void addAwaited(Awaited awaited) {
        context.addAnyMember(awaited);
    }
}
