package io.rankwire.internal.api;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import io.rankwire.internal.collective.Board;
import io.rankwire.internal.collective.Collectives;
import io.rankwire.internal.collective.SwitchPath;
import io.rankwire.internal.collective.Switches;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.select.Planner;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One rank's end of a communicator. */
public final class RankCommunicator extends CollectiveMethods implements Communicator {
    private final Member member;
    private final Collectives collectives;
    private final Planner planner;
    private final Messages messages;
    private final Splitter splitter;
    private final Recovery recovery;

    /** Opens the context, under the engine's lock. */
    RankCommunicator(RankJob job, Context context, int[] ranks, @Nullable Board board) {
        var self = new Member(job, context);
        Planner chooser = job.cluster().planner(ranks, board != null);
        var opened = new Collectives(job.engine(), context, chooser, job.reducers(), board);
        super(new CollectiveCalls(self, opened));
        member = self;
        planner = chooser;
        collectives = opened;
        Switches switches = job.switches();
        if (switches != null)
            opened.use(new SwitchPath(switches, job.cluster().planner(ranks, false), ranks, self.rank));
        messages = new Messages(member);
        splitter = new Splitter(member, calls);
        recovery = new Recovery(member, collectives, splitter);
    }

    @Override
    public int rank() {
        return member.rank;
    }

    @Override
    public int size() {
        return member.size;
    }

    @Override
    public Job job() {
        return member.job;
    }

    @Override
    public Communicator dup() {
        return splitter.split("dup", 0, 0);
    }

    @Override
    public Communicator split(int color, int key) {
        return splitter.split("split", color, key);
    }

    @Override
    public void revoke() {
        recovery.revoke();
    }

    @Override
    public boolean agree(boolean flag) {
        return recovery.agree(flag);
    }

    @Override
    public Communicator shrink() {
        return recovery.shrink();
    }

    @Override
    public void abort(int status, String reason) {
        if (status < 1 || status > 255)
            throw member.arguments.wrong("abort", "the status is " + status + "; it must be from 1 to 255");
        member.job.abort(status, String.valueOf(reason));
    }

    @Override
    public void close() {
        if (equals(member.job.world())) return;
        member.engine.enter();
        try {
            if (!member.closed) collectives.close();
            member.closed = true;
        } finally {
            member.engine.leave();
        }
    }

    @Override
    public void send(Span data, int destination, int tag) {
        messages.send("send", data, destination, tag, false);
    }

    @Override
    public Request sendAsync(Span data, int destination, int tag) {
        return messages.sendAsync("sendAsync", data, destination, tag, false);
    }

    @Override
    public void sendSync(Span data, int destination, int tag) {
        messages.send("sendSync", data, destination, tag, true);
    }

    @Override
    public Request sendSyncAsync(Span data, int destination, int tag) {
        return messages.sendAsync("sendSyncAsync", data, destination, tag, true);
    }

    @Override
    public Status recv(Span data, int source, int tag) {
        return messages.receive("recv", member.arguments.writable("recv", data), source, tag);
    }

    @Override
    public Request recvAsync(Span data, int source, int tag) {
        return messages.receiveAsync("recvAsync", member.arguments.writable("recvAsync", data), source, tag);
    }

    @Override
    public Status sendRecv(Span outgoing, int destination, Span incoming, int source, int tag) {
        return messages.sendRecv(outgoing, destination, incoming, source, tag);
    }

    @Override
    public Request sendRecvAsync(Span outgoing, int destination, Span incoming, int source, int tag) {
        return messages.sendRecvAsync(outgoing, destination, incoming, source, tag);
    }

    @Override
    public Status probe(int source, int tag) {
        return messages.receive("probe", null, source, tag);
    }

    @Override
    public Request probeAsync(int source, int tag) {
        return messages.receiveAsync("probeAsync", null, source, tag);
    }

    @Override
    public Optional<Status> tryProbe(int source, int tag) {
        return messages.tryProbe(source, tag);
    }

    <T> T withPlanner(Function<Planner, T> question) {
        member.enter("tune");
        try {
            return question.apply(planner);
        } finally {
            member.engine.leave();
        }
    }

    @Override
    public String toString() {
        return "Communicator[" + member.context.name() + ", rank " + member.rank + " of " + member.size + "]";
    }
}
