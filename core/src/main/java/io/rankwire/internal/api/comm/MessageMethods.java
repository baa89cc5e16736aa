package io.rankwire.internal.api.comm;

import io.rankwire.Codec;
import io.rankwire.Message;
import io.rankwire.Received;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import io.rankwire.internal.api.codec.ValueCodec;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.Requests;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The methods of {@link io.rankwire.PointToPoint}, for communicators and bridges. */
public abstract sealed class MessageMethods permits RankCommunicator, RankBridge {
    final Messages messages;
    private final ValueMessages values;
    private final Member member;

    MessageMethods(Member member) {
        this.member = member;
        this.messages = new Messages(member);
        this.values = new ValueMessages(member, messages);
    }

    public final void send(Span data, int destination, int tag) {
        messages.send("send", data, destination, tag, false);
    }

    public final Request sendAsync(Span data, int destination, int tag) {
        return messages.sendAsync("sendAsync", data, destination, tag, false);
    }

    public final void sendSync(Span data, int destination, int tag) {
        messages.send("sendSync", data, destination, tag, true);
    }

    public final Request sendSyncAsync(Span data, int destination, int tag) {
        return messages.sendAsync("sendSyncAsync", data, destination, tag, true);
    }

    public final Status recv(Span data, int source, int tag) {
        return messages.receive("recv", member.arguments.writable("recv", data), source, tag, Long.MAX_VALUE);
    }

    public final Status recv(Span data, int source, int tag, Duration timeout) {
        return messages.receive(
                "recv", member.arguments.writable("recv", data), source, tag, Requests.nanosOf(timeout));
    }

    public final Request recvAsync(Span data, int source, int tag) {
        return messages.receiveAsync("recvAsync", member.arguments.writable("recvAsync", data), source, tag);
    }

    public final Status sendRecv(Span outgoing, int destination, Span incoming, int source, int tag) {
        return messages.sendRecv(outgoing, destination, incoming, source, tag);
    }

    public final Request sendRecvAsync(Span outgoing, int destination, Span incoming, int source, int tag) {
        return messages.sendRecvAsync(outgoing, destination, incoming, source, tag);
    }

    public final Status probe(int source, int tag) {
        return messages.receive("probe", null, source, tag, Long.MAX_VALUE);
    }

    public final Request probeAsync(int source, int tag) {
        return messages.receiveAsync("probeAsync", null, source, tag);
    }

    public final Optional<Status> tryProbe(int source, int tag) {
        return messages.probe("tryProbe", source, tag, false, false).map(Message::status);
    }

    public final Message claim(int source, int tag) {
        return messages.probe("claim", source, tag, true, true).orElseThrow();
    }

    public final Optional<Message> tryClaim(int source, int tag) {
        return messages.probe("tryClaim", source, tag, true, false);
    }

    public final <T> void send(T value, Codec<T> codec, int destination, int tag) {
        values.send(value, ValueCodec.of(codec), destination, tag);
    }

    public final <T> Request sendAsync(T value, Codec<T> codec, int destination, int tag) {
        Span encoded = ValueCodec.of(codec).encode(value, member.arguments, "sendAsync");
        return messages.sendAsync("sendAsync", encoded, destination, tag, false).once();
    }

    public final <T> Received<T> recv(Codec<T> codec, int source, int tag) {
        return values.receive(ValueCodec.of(codec), source, tag, Long.MAX_VALUE);
    }

    public final <T> Received<T> recv(Codec<T> codec, int source, int tag, Duration timeout) {
        return values.receive(ValueCodec.of(codec), source, tag, Requests.nanosOf(timeout));
    }

    public final <T> CompletableFuture<Received<T>> recvAsync(Codec<T> codec, int source, int tag) {
        return values.receiveAsync(ValueCodec.of(codec), source, tag);
    }
}
