package io.rankwire.internal.api;

import io.rankwire.Bridge;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Job;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.collective.Board;
import io.rankwire.internal.collective.Collectives;
import io.rankwire.internal.collective.SwitchPath;
import io.rankwire.internal.collective.Switches;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.messaging.Operation;
import io.rankwire.internal.select.Planner;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One rank's end of a communicator. */
public final class RankCommunicator extends CollectiveMethods implements Communicator {
    final Member member;
    final Splitter splitter;
    private final int[] ranks;
    final Collectives collectives;
    private final Planner planner;
    private final Recovery recovery;

    /** Opens the context, under the engine's lock. */
    RankCommunicator(RankJob job, Context context, int[] ranks, boolean sharesMemory, @Nullable Board board) {
        var self = new Member(job, context, context.size());
        Planner chooser = job.cluster().planner(ranks, sharesMemory);
        var opened = new Collectives(job.engine(), context, chooser, job.reducers(), board);
        super(self, new CollectiveCalls(self, opened));
        member = self;
        planner = chooser;
        collectives = opened;
        Switches switches = job.switches();
        if (switches != null)
            opened.use(new SwitchPath(switches, job.cluster().planner(ranks, false), ranks, self.rank));
        this.ranks = ranks;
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
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    @Override
    public Group group() {
        return new RankGroup(member.job, ranks);
    }

    @Override
    public Communicator subset(Group group) {
        return splitter.subset("subset", RankGroup.checked(group, member.job));
    }

    @Override
    public Communicator splitByHost() {
        return splitter.split("host", member.job.hostOf(member.engine.rank()), 0);
    }

    @Override
    public Bridge bridge(Group local, Group remote) {
        return RankBridge.open(this, local, remote);
    }

    @Override
    public <T> T bcast(@Nullable T value, Codec<T> codec, int root) {
        return ValueCollectives.bcast(this, value, ValueCodec.of(codec), root);
    }

    @Override
    public <T> List<T> gather(T value, Codec<T> codec, int root) {
        return ValueCollectives.gather(this, value, ValueCodec.of(codec), root);
    }

    @Override
    public <T> List<T> allGather(T value, Codec<T> codec) {
        return ValueCollectives.gather(this, value, ValueCodec.of(codec), null);
    }

    /** A duplicate for the messages of a graph or a window, which is revoked with this one. It is a collective. */
    RankCommunicator companion(String name) {
        RankCommunicator companion = splitter.split(name, 0, 0);
        recovery.adopt(companion);
        return companion;
    }

    /** Under the lock: fails all its operations on all ranks, even if the cause is only the loss of one. */
    void failAll(Failure cause) {
        if (member.closed || member.engine.isClosing()) return;
        boolean loss = cause.kind() == Failure.Kind.DIED || cause.kind() == Failure.Kind.CLOSED;
        String detail =
                "rank " + member.context.memberOf(loss ? cause.rank() : member.engine.rank()) + " " + cause.detail();
        collectives.revoke(loss ? new Failure(Failure.Kind.REVOKED, cause.rank(), detail) : cause);
    }

    /** After an interrupt in a call that cannot be withdrawn: fails all ranks, waits for the call to end, and throws. */
    void abandon(String title, Operation operation) {
        member.engine.enter();
        try {
            failAll(new Failure(Failure.Kind.OTHER, -1, "rank " + member.rank + " was interrupted in " + title));
            member.engine.await(operation, Long.MAX_VALUE, false);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
        throw new WaitInterruptedException(title + ": interrupted, which fails it on all ranks");
    }

    <T> T withPlanner(Function<Planner, T> question) {
        member.enter("tune");
        try {
            return question.apply(planner);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    @Override
    public String toString() {
        return "Communicator[" + member.context.name() + ", rank " + member.rank + " of " + member.size + "]";
    }
}
