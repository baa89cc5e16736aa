package io.rankwire.internal.window;

import io.rankwire.internal.messaging.Awaited;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Operation;
import io.rankwire.internal.messaging.Receive;
import io.rankwire.internal.messaging.Send;

/** The transfers of one step in a window, which is done when they all are. They go on whether or not anybody waits. */
public final class Access extends Operation implements Operation.Listener {
    private final Engine engine;
    private final Context context;
    private final String call;
    private int pending = 1;

    public Access(Engine engine, Context context, String call) {
        this.engine = engine;
        this.context = context;
        this.call = call;
    }

    public Send send(int member, int tag, Range data) {
        var send = new Send();
        send.prepare(context, member, tag, data.region(), data.offset(), data.bytes());
        include(send, data.bytes());
        engine.start(send);
        return send;
    }

    public Access receive(int member, int tag, Range data) {
        var receive = new Receive();
        receive.prepare(context, member, tag, data.region(), data.offset(), data.bytes());
        include(receive, data.bytes());
        engine.start(receive);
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
        if (--pending == 0) engine.finish(this);
        return this;
    }

    void fail(Failure cause) {
        spoil(cause);
    }

    @Override
    public void onDone(Operation part) {
        Failure failure = part.failure();
        if (failure != null) spoil(failure);
        seal();
    }

    @Override
    public String describe() {
        return call + " on " + context.name();
    }

    /** Any member may hold what it waits for. */
    @Override
    public void addAwaited(Awaited awaited) {
        awaited.anyMember(context);
    }
}
