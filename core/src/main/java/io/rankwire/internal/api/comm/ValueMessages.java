package io.rankwire.internal.api.comm;

import io.rankwire.Communicator;
import io.rankwire.Received;
import io.rankwire.Span;
import io.rankwire.internal.api.codec.ValueCodec;
import io.rankwire.internal.api.profile.WholeCall;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.Transfers;
import io.rankwire.internal.api.request.ValueFuture;
import io.rankwire.internal.api.request.ValueReceive;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Observer;
import java.util.concurrent.CompletableFuture;

/** A communicator's point-to-point calls on values. In a profile, a blocking one includes its codec's time. */
final class ValueMessages {
    private final Member member;
    private final Engine engine;
    private final Messages messages;

    ValueMessages(Member member, Messages messages) {
        this.member = member;
        this.engine = member.engine;
        this.messages = messages;
    }

    <T> void send(T value, ValueCodec<T> codec, int destination, int tag) {
        long[] bytes = new long[1];
        WholeCall.run(
                member,
                false,
                () -> new Observer.Facts("send", member.context.name(), destination, tag, bytes[0], ""),
                () -> {
                    Span encoded = codec.encode(value, member.arguments, "send");
                    if (destination != Communicator.NO_RANK) bytes[0] = encoded.bytes();
                    messages.send("send", encoded, destination, tag, false);
                });
    }

    <T> Received<T> receive(ValueCodec<T> codec, int source, int tag, long timeoutNs) {
        member.arguments.source("recv", source, tag);
        var receive = new ValueReceive<>(member, "recv", codec, source, tag);
        return WholeCall.observe(member, false, receive::facts, () -> {
            await(receive, timeoutNs);
            return receive.outcome();
        });
    }

    <T> CompletableFuture<Received<T>> receiveAsync(ValueCodec<T> codec, int source, int tag) {
        member.arguments.source("recvAsync", source, tag);
        member.enter("recvAsync");
        try {
            return new ValueFuture<>(member, new ValueReceive<>(member, "recvAsync", codec, source, tag));
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
            engine.summonBackground();
        }
    }

    private void await(ValueReceive<?> receive, long timeoutNs) {
        member.enter("recv");
        try {
            receive.start();
            engine.await(receive, timeoutNs, true);
            if (!receive.isDone() && !receive.withdraw(Transfers.gaveUp(engine, receive, timeoutNs)))
                engine.await(receive, Long.MAX_VALUE, false);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }
}
