package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.RankFailedException;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.collective.exec.Collectives;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.recovery.Agreement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;

/** A communicator's calls that work after its failure, and whoever dies in them. */
public final class Recovery {
    private static final long TOPIC = 0;

    /** The calls that vote. The first byte of a contribution says which, so that a mismatch is found. */
    public enum Call {
        AGREE,
        SHRINK,
        REPAIR,
        GROW,
        ACCEPT,
        CONNECT,
        SPAWN,
        /** The first vote of a communicator that has taken newcomers in. */
        JOIN;

        public String method() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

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

    public static Recovery of(Communicator comm) {
        return ((RankCommunicator) comm).recovery;
    }

    public String name() {
        return member.context.name();
    }

    /** A member's rank in its cohort. */
    public int rankOf(int other) {
        return member.context.rankOf(other);
    }

    /** The members that this rank knows to be gone. */
    public BitSet lost(Call call) {
        member.enter(call.method());
        try {
            var lost = new BitSet();
            for (int other = 0; other < member.size && member.context.hasDepartures(); other++)
                lost.set(other, member.context.hasDeparted(other));
            return lost;
        } finally {
            engine.leave();
        }
    }

    boolean agree(boolean flag) {
        return agree(Call.AGREE, flag);
    }

    public boolean agree(Call call, boolean flag) {
        return vote(call, new byte[] {(byte) (flag ? 1 : 0)}).values().stream().allMatch(vote -> vote.get(0) == 1);
    }

    /** Gives all survivors the same contributions, by member. */
    public SortedMap<Integer, ByteBuffer> vote(Call call, byte[] contribution) {
        member.enter(call.method());
        try {
            return decide(call, contribution);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    RankCommunicator shrink() {
        member.enter("shrink");
        try {
            byte[] offer = splitter.offer().writeTo(ByteBuffer.allocate(Splitter.Offer.BYTES));
            SortedMap<Integer, ByteBuffer> offers = decide(Call.SHRINK, offer);

            return splitter.open(
                    "shrink" + agreements,
                    offers.keySet().stream().mapToInt(Integer::intValue).toArray(),
                    survivor -> Splitter.Offer.read(requireNonNull(offers.get(survivor))));
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    private SortedMap<Integer, ByteBuffer> decide(Call call, byte[] contribution) {
        String title = call.method() + " #" + ++agreements + " on " + member.context.name();
        byte[] marked = ByteBuffer.allocate(1 + contribution.length)
                .put((byte) call.ordinal())
                .put(contribution)
                .array();
        SortedMap<Integer, ByteBuffer> votes;
        try {
            votes = member.decide(
                    new Agreement(member.job.agreements, member.context, TOPIC, agreements, title, marked));
        } catch (RankFailedException leftOut) {
            member.job.owner.excluded(leftOut);
            throw leftOut;
        }
        votes.replaceAll((other, vote) -> {
            int theirs = vote.get();
            if (theirs == call.ordinal()) return vote.slice();
            throw new CollectiveMismatchException(
                    title + ": rank " + other + " called " + Call.values()[theirs].method() + ", rank " + member.rank
                            + " called " + call.method() + "; every rank must call them in the same order");
        });
        return votes;
    }
}
