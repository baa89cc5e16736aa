package io.rankwire.internal.api;

import io.rankwire.internal.messaging.Awaited;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Operation;
import io.rankwire.internal.messaging.Task;
import io.rankwire.internal.messaging.Transfer;

/** An asynchronous sendRecv: done when both halves are. A half that cannot finish has the other withdrawn. */
final class TransferPair extends Operation implements Operation.Listener, Task {
    private final Engine engine;
    final Operation send;
    final Operation receive;

    /** The half whose outcome the caller gets. */
    Operation decisive;

    TransferPair(Engine engine, Operation send, Operation receive) {
        this.engine = engine;
        this.send = send;
        this.receive = receive;
        this.decisive = receive;
        follow(receive);
        follow(send);
    }

    private void follow(Operation half) {
        if (half.isDone()) onDone(half);
        else half.addListener(this);
    }

    @Override
    public void onDone(Operation half) {
        Failure failure = half.failure();
        if (failure != null && failure() == null) {
            spoil(failure);
            decisive = half;
            if (!failure.equals(Failure.TRUNCATED)) engine.runOnce(this);
        }
        if (send.isDone() && receive.isDone() && !isDone()) engine.finish(this);
    }

    @Override
    public int advance() {
        if (receive instanceof Transfer transfer) engine.withdraw(transfer, Failure.CANCELLED);
        if (send instanceof Transfer transfer) engine.withdraw(transfer, Failure.CANCELLED);
        return 1;
    }

    @Override
    public String describe() {
        return (receive.isDone() ? send : receive).describe();
    }

    @Override
    public void addAwaited(Awaited awaited) {
        if (!send.isDone()) send.addAwaited(awaited);
        if (!receive.isDone()) receive.addAwaited(awaited);
    }
}
