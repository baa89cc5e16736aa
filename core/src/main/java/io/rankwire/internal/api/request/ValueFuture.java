package io.rankwire.internal.api.request;

import io.rankwire.Received;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.progress.Failure;
import java.util.concurrent.CompletableFuture;

/**
 * The future of a value. Whatever would end it from outside, such as a time-out, first withdraws the receive, and has no
 * effect if a message has matched. So no value is ever taken and then dropped.
 */
public final class ValueFuture<T> extends CompletableFuture<Received<T>> {
    private static final Failure WITHDRAWN = new Failure(Failure.Kind.CANCELLED, -1, "its future was ended");

    private final Member member;
    private final ValueReceive<T> receive;

    /** Starts the receive, under the lock. */
    public ValueFuture(Member member, ValueReceive<T> receive) {
        this.member = member;
        this.receive = receive;
        member.engine.detach(receive, 0);
        member.engine.waits().addFuture(receive);
        receive.addListener(_ -> {
            if (!WITHDRAWN.equals(receive.failure()))
                Thread.ofVirtual().name("rankwire-future").start(this::deliver);
        });
        receive.start();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return withdraw() ? super.cancel(mayInterruptIfRunning) : isCancelled();
    }

    @Override
    public boolean complete(Received<T> value) {
        return withdraw() && super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable cause) {
        return withdraw() && super.completeExceptionally(cause);
    }

    private boolean withdraw() {
        member.engine.enter();
        try {
            return receive.withdraw(WITHDRAWN);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    private void deliver() {
        try {
            super.complete(receive.outcome());
        } catch (RuntimeException | Error e) {
            super.completeExceptionally(e);
        }
    }
}
