package io.rankwire.internal.api.comm;

import io.rankwire.Bridge;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Span;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.rank.Rank;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import java.util.Arrays;

/**
 * One rank's end of a bridge. Its context lists the other side and then this rank alone, so the other side's ranks need
 * no translation, and a wildcard waits for them only.
 */
public final class RankBridge extends MessageMethods implements Bridge, Context.Listener {
    private final Member member;
    private final RankCommunicator both;
    private final RankCommunicator local;
    private final RankGroup remote;

    private RankBridge(Member member, RankCommunicator both, RankCommunicator local, RankGroup remote) {
        super(member);
        this.member = member;
        this.both = both;
        this.local = local;
        this.remote = remote;
    }

    static RankBridge open(RankCommunicator parent, Group localGroup, Group remoteGroup) {
        Rank job = parent.member.job;
        RankGroup mine = RankGroup.checked(localGroup, job);
        RankGroup theirs = RankGroup.checked(remoteGroup, job);
        if (mine.rank() == Communicator.NO_RANK
                || theirs.size() == 0
                || mine.intersection(theirs).size() > 0) {
            throw parent.member.arguments.wrong(
                    "bridge", "the first group must have this rank, and the second some ranks that the first has not");
        }
        int[] theirMembers = theirs.membersIn(parent.member, "bridge");
        boolean first = mine.membersIn(parent.member, "bridge")[0] < theirMembers[0];
        RankCommunicator both = parent.splitter.subset("bridge", first ? mine.union(theirs) : theirs.union(mine));
        RankCommunicator local = both.splitter.split("side", first ? 0 : 1, 0);

        Engine engine = job.engine;
        Messenger messenger = job.messenger;
        int[] own = new int[1];
        both.member.enter("bridge");
        try {
            own[0] = messenger.contexts().reserve();
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
        int[] allIds = new int[both.size()];
        both.calls.call(CollectiveCalls.Mode.INTERNAL, Collective.ALL_GATHER, Span.of(own), Span.of(allIds), 0, null);
        int[] ids = Arrays.copyOfRange(allIds, first ? mine.size() : 0, (first ? mine.size() : 0) + theirs.size() + 1);
        int[] ranks = Arrays.copyOf(
                Arrays.stream(theirMembers).map(parent.member.context::rankOf).toArray(), ids.length);
        ids[theirs.size()] = own[0];
        ranks[theirs.size()] = job.id();
        var context = new Context(both.member.context.name(), theirs.size(), ranks, ids);
        var bridge = new RankBridge(new Member(job, context, theirs.size()), both, local, theirs);
        both.member.enter("bridge");
        try {
            messenger.contexts().open(context, bridge);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
        return bridge;
    }

    @Override
    public Communicator local() {
        return local;
    }

    @Override
    public Group remote() {
        return remote;
    }

    @Override
    public Communicator merge(boolean last) {
        return both.splitter.split("merge", 0, last ? 1 : 0);
    }

    @Override
    public void close() {
        member.engine.enter();
        try {
            if (!member.closed && !member.agenda.isClosing())
                member.messenger.contexts().close(member.context);
            member.markClosed();
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
        local.close();
        both.close();
    }

    @Override
    public String toString() {
        return "Bridge[" + member.context.name() + ", " + local.size() + " and " + remote.size() + " ranks]";
    }
}
