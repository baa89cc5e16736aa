package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.RankFailedException;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.collective.exec.Collectives;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.recovery.Agreement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/** A communicator's calls that work after its failure, and whoever dies in them. */
final class Recovery {
    private static final long TOPIC = 0;

    /** The first byte of a contribution. */
    private static final byte NO = 0;

    private static final byte YES = 1;
    private static final byte SHRINK = 2;

    private final Member member;
    private final Engine engine;
    private final Collectives collectives;
    private final Splitter splitter;
    private final List<RankCommunicator> companions = new ArrayList<>();
    private int agreements;

    Recovery(Member member, Collectives collectives, Splitter splitter) {
        this.member = member;
        this.engine = member.engine;
        this.collectives = collectives;
        this.splitter = splitter;
    }

    /** Has another communicator revoked with this one. */
    void adopt(RankCommunicator companion) {
        engine.enter();
        try {
            companions.removeIf(earlier -> earlier.member.closed);
            companions.add(companion);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    void revoke() {
        member.enter("revoke");
        try {
            Failure death = member.context.firstDeath();
            String detail = "rank " + member.rank + " has revoked the communicator";
            if (death != null) detail += ", after rank " + member.context.memberOf(death.rank()) + " " + death.detail();
            var cause = new Failure(Failure.Kind.REVOKED, death == null ? -1 : death.rank(), detail);
            collectives.revoke(cause);
            for (RankCommunicator companion : companions) companion.failAll(cause);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    boolean agree(boolean flag) {
        member.enter("agree");
        try {
            return vote("agree", new byte[] {flag ? YES : NO}).values().stream().allMatch(vote -> vote.get(0) == YES);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    RankCommunicator shrink() {
        member.enter("shrink");
        try {
            byte[] offer = splitter.offer()
                    .writeTo(ByteBuffer.allocate(1 + Splitter.Offer.BYTES).put(SHRINK));
            SortedMap<Integer, ByteBuffer> offers = vote("shrink", offer);

            return splitter.open(
                    "shrink" + agreements,
                    offers.keySet().stream().mapToInt(Integer::intValue).toArray(),
                    survivor -> Splitter.Offer.read(
                            requireNonNull(offers.get(survivor)).position(1)));
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    private SortedMap<Integer, ByteBuffer> vote(String call, byte[] contribution) {
        String title = call + " #" + ++agreements + " on " + member.context.name();
        SortedMap<Integer, ByteBuffer> votes;
        try {
            votes = member.decide(
                    new Agreement(member.job.agreements, member.context, TOPIC, agreements, title, contribution));
        } catch (RankFailedException leftOut) {
            member.job.owner.excluded(leftOut);
            throw leftOut;
        }
        votes.forEach((other, vote) -> {
            String theirs = vote.get(0) == SHRINK ? "shrink" : "agree";
            if (theirs.equals(call)) return;
            throw new CollectiveMismatchException(title + ": rank " + other + " called " + theirs + ", rank "
                    + member.rank + " called " + call + "; every rank must call them in the same order");
        });
        return votes;
    }
}
