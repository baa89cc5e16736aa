package io.rankwire.internal.recovery;

import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.lifecycle.Departures;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.recovery.AgreementMessage.Kind;
import io.rankwire.internal.recovery.LastDecisions.Verdict;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives all members the same list of their contributions, whoever dies meanwhile.
 *
 * <p>The first member that is still there leads. It waits for an offer from each of the others, proposes a list, and
 * decides once they have all accepted it. So when anyone has decided, every survivor holds that proposal, and a later
 * leader learns of it from their offers and proposes it again. It takes four rounds and 4(n-1) messages.
 *
 * <p>The rounds go through a tree, by {@link TreeRounds}, while all members will come to know of the same losses: those
 * that the launcher announces. A member leaves the tree for good, and speaks to the leader directly, once another is
 * only unreachable, or is lost after a proposal. It has all follow who wait for it, and the leader asks the rest.
 *
 * <p>Two members whose link is broken take each other for lost. The list then leaves one of them out.
 * Lost members that are not known to be dead may have a leader of their own, so while there are any, a leader decides only
 * with a quorum: more than half of the members that may be alive, or half of them with the first. Otherwise its list is empty.
 * If only lanes are cut, the launcher also tells of deaths on the other side, where the dead may have voted. They then count too.
 *
 * <p>A member that has closed its job counts for neither side, but may have decided. So a leader waits for its
 * {@link LastDecisions}, which come before any quorum: it decides what that member did if it holds that list, and else nothing.
 */
public final class Agreement extends Operation {
    /** The longest contribution. */
    private static final int MAX_BYTES = Short.MAX_VALUE;

    /** The launcher's word of a death can follow a broken lane by this much, and then restores a quorum. */
    private static final long NEWS_NS = 3_000_000_000L;

    private static final long RECOUNT_NS = 100_000_000;

    private static final long REMINDER_NS = 500_000_000;
    private static final int NOBODY = -1;
    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    final int id;
    final long topic;
    final int number;
    private final Agreements agreements;
    private final Departures departures;
    private final Context context;
    private final String title;
    private final int self;
    private final byte[] contribution;

    /** Members whose messages wait for the decision. */
    private final BitSet inTouch = new BitSet();

    /** Members that may be waiting for it in the tree. */
    private final BitSet inTree = new BitSet();
    /** Null once it has left the tree. */
    private @Nullable TreeRounds rounds;

    private int leader = NOBODY;
    private int acceptedFrom = NOBODY;
    /** The member that sent the accepted proposal: the leader, or a parent. */
    private int acceptedThrough = NOBODY;

    private ByteBuffer accepted = EMPTY;

    // As the leader
    private final TreeMap<Integer, Offer> offers = new TreeMap<>();
    private final BitSet awaited = new BitSet();
    private final BitSet acceptors = new BitSet();
    private boolean proposed;
    private long awaitedNewsNs;
    private boolean recountDue;

    @SuppressWarnings("ArrayRecordComponent")
    private record Offer(byte[] contribution, BitSet lost, int acceptedFrom, ByteBuffer accepted) {
        static Offer decode(ByteBuffer in) {
            byte[] contribution = new byte[in.getShort()];
            in.get(contribution);
            return new Offer(contribution, Runs.readSet(in), in.getInt(), in.slice());
        }

        ByteBuffer encode() {
            byte[] runs = Runs.set(lost);
            return ByteBuffer.allocate(
                            Short.BYTES + Integer.BYTES + contribution.length + runs.length + accepted.remaining())
                    .putShort((short) contribution.length)
                    .put(contribution)
                    .put(runs)
                    .putInt(acceptedFrom)
                    .put(accepted.duplicate())
                    .flip();
        }
    }

    /**
     * Makes one for {@link Agreements#start}.
     *
     * @param context the members, which need not be open
     * @param number counts the agreements of this context and topic
     */
    public Agreement(
            Agreements agreements, Context context, long topic, int number, String title, byte[] contribution) {
        if (contribution.length > MAX_BYTES) throw new IllegalArgumentException("the contribution is too long");
        this.agreements = agreements;
        this.departures = agreements.messenger.departures();
        this.context = context;
        this.self = context.memberOf(agreements.messenger.rank());
        this.id = context.idAt(self);
        this.topic = topic;
        this.number = number;
        this.title = title;
        this.contribution = contribution;
        rounds = new TreeRounds(new InTree(), context.size(), self, contribution);
    }

    /** Once it has succeeded: the contributions by member, without those who were lost. */
    public SortedMap<Integer, ByteBuffer> contributions() {
        return Runs.contributions(accepted);
    }

    @Override
    public String describe() {
        return title;
    }

    /** Not just the leader: a member that has yet to come may first revoke what holds up another. */
    @Override
    public void addAwaited(Awaited ranks) {
        context.addAnyMember(ranks);
        if (recountDue) ranks.anything(); // It waits for the launcher's news, which is no deadlock.
    }

    void receive(int rank, AgreementMessage message) {
        int member = context.memberOf(rank);
        ByteBuffer body = message.body();
        Kind kind = message.kind();
        inTouch.set(member, !kind.decides());
        if (!kind.isOfTree() && !kind.decides()) leaveTree();
        switch (kind) {
            case TREE_OFFER, TREE_PROPOSE, TREE_ACCEPT, TREE_REMIND -> receiveInTree(member, kind, body);
            case ASK -> {}
            case OFFER -> {
                offers.put(member, Offer.decode(body.duplicate()));
                if (!proposed) awaited.clear(member);
            }
            case PROPOSE -> accept(member, body);
            case ACCEPT -> {
                awaited.clear(member);
                acceptors.set(member);
            }
            case CONFIRM -> {
                if (member == acceptedThrough) decide(accepted);
            }
            // A later agreement's decision means that the others have gone on without this member.
            case DECIDE -> decide(message.number() == number ? body : EMPTY);
        }
        if (!isDone()) advance();
    }

    void advance() {
        if (rounds != null) advanceInTree(rounds);
        if (rounds == null && !isDone()) advanceDirectly();
    }

    private void receiveInTree(int member, Kind kind, ByteBuffer body) {
        if (rounds == null) {
            send(member, Kind.ASK, EMPTY);
            return;
        }
        if (kind == Kind.TREE_ACCEPT) acceptors.set(member);
        else inTree.set(member);
        rounds.receive(member, kind, body);
    }

    private void advanceInTree(TreeRounds current) {
        BitSet lost = lost();
        boolean moved = !current.isFor(lost);
        if ((moved && acceptedFrom != NOBODY) || lost.stream().anyMatch(this::mayHaveDecided)) {
            leaveTree();
            return;
        }
        if (moved) {
            leader = lost.nextClearBit(0);
            current.startOver(new Tree(context.size(), self, lost, this::hostOf));
        }
        if (current.advance()) decide(accepted);
        else if (moved && !current.lateChildren().isEmpty()) agreements.agenda.after(REMINDER_NS, () -> remind(lost));
    }

    /** A child that has decided or left the tree by another way does not know that this member waits for it. */
    private void remind(BitSet lost) {
        if (isDone() || rounds == null || !rounds.isFor(lost)) return;
        rounds.lateChildren().stream().forEach(child -> send(child, Kind.TREE_REMIND, EMPTY));
    }

    private void leaveTree() {
        if (rounds == null) return;
        rounds = null;
        follow(lost().nextClearBit(0));
        if (leader != self) inTree.stream().forEach(member -> send(member, Kind.ASK, EMPTY));
    }

    private void advanceDirectly() {
        if (isLost(leader)) follow(lost().nextClearBit(0));
        if (leader != self || isWaiting()) return;
        if (!proposed) {
            proposed = true;
            hold(NOBODY, proposal());
            awaitOthers();
            awaited.stream().forEach(member -> send(member, Kind.PROPOSE, accepted));
        }
        if (isWaiting() || recountDue) return;
        count();
    }

    /** Once all who are still there have accepted the leader's proposal. */
    private void count() {
        Verdict verdict = Verdict.NONE;
        for (int member = 0; member < context.size() && verdict == Verdict.NONE; member++) verdict = verdictOf(member);
        if (verdict != Verdict.NONE) {
            decide(verdict == Verdict.DECIDED ? accepted : EMPTY);
            return;
        }
        boolean noteDue = lost().stream().anyMatch(this::isNoteDue);
        if (!noteDue && hasQuorum()) {
            decide(accepted);
        } else if (awaitedNewsNs >= NEWS_NS) {
            decide(EMPTY);
        } else {
            // The launcher always tells of a rank's end, so the wait for a note needs no limit.
            if (!noteDue) awaitedNewsNs += RECOUNT_NS;
            recountDue = true;
            agreements.agenda.after(RECOUNT_NS, () -> {
                recountDue = false;
                if (!isDone()) advance();
            });
        }
    }

    private Verdict verdictOf(int member) {
        byte[] decisions = departures.decisionsOf(context.rankOf(member));
        return LastDecisions.on(decisions, context.idAt(member), topic, number, accepted);
    }

    /** Whether a lost member may have a decision that others have gone on with. The tree would pass that over. */
    private boolean mayHaveDecided(int member) {
        return isUnreachable(member) || isNoteDue(member) || verdictOf(member) != Verdict.NONE;
    }

    /** Those who count for it have accepted the list, and are on it. */
    private boolean hasQuorum() {
        BitSet lost = lost();
        if (lost.stream().noneMatch(this::isUnreachable)) return true;
        boolean deadCount = lost.stream().map(context::rankOf).anyMatch(departures::isCutOffByLanesAlone);
        BitSet listed = Runs.listed(accepted);
        int lead = 0;
        int first = 0;
        for (int member = 0; member < context.size(); member++) {
            boolean ended = isLost(member) && !isUnreachable(member);
            if (ended && (!deadCount || departures.hasLeftInPeace(context.rankOf(member)))) continue;
            int vote = listed.get(member) && !isLost(member) ? 1 : -1;
            if (first == 0) first = vote;
            lead += vote;
        }
        return lead > 0 || (lead == 0 && first > 0);
    }

    private void follow(int next) {
        leader = next;
        var offer = new Offer(contribution, lost(), acceptedFrom, accepted);
        if (leader != self) {
            send(leader, Kind.OFFER, offer.encode());
            return;
        }
        offers.put(self, offer);
        awaitOthers();
        offers.keySet().forEach(awaited::clear);
        awaited.stream().forEach(member -> send(member, Kind.ASK, EMPTY));
    }

    private void awaitOthers() {
        awaited.set(0, context.size());
        awaited.clear(self);
        awaited.andNot(lost());
    }

    private boolean isWaiting() {
        return awaited.stream().anyMatch(member -> !isLost(member));
    }

    private ByteBuffer proposal() {
        Offer latest = Collections.max(offers.values(), Comparator.comparingInt(Offer::acceptedFrom));
        if (latest.acceptedFrom != NOBODY) return latest.accepted;
        BitSet out = lost();
        offers.forEach((member, offer) -> {
            if (!out.get(member)) out.or(offer.lost);
        });
        return Runs.list(context.size(), member -> {
            Offer offer = out.get(member) ? null : offers.get(member);
            return offer == null ? null : offer.contribution;
        });
    }

    private void accept(int proposer, ByteBuffer list) {
        if (proposer != leader) return;
        hold(proposer, list);
        send(proposer, Kind.ACCEPT, EMPTY);
    }

    private void hold(int through, ByteBuffer list) {
        acceptedFrom = leader;
        acceptedThrough = through;
        accepted = list;
        acceptors.clear();
    }

    private int hostOf(int member) {
        return agreements.hostOf.applyAsInt(context.rankOf(member));
    }

    private void decide(ByteBuffer list) {
        boolean asProposed = list.equals(accepted);
        accepted = list;
        agreements.decided(this, context, new AgreementMessage(Kind.DECIDE, id, id, topic, number, list));
        BitSet included = Runs.listed(list);
        for (int member = 0; member < context.size(); member++) {
            // One that is left out alive may not hear it from the leader, and would go on alone once the rest have
            // closed.
            boolean leftOut = included.get(self) && !included.get(member);
            if (leftOut) departures.giveUp(context.rankOf(member));
            if (!(inTouch.get(member) || leftOut) || isLost(member)) continue;
            if (asProposed && acceptors.get(member)) send(member, Kind.CONFIRM, EMPTY);
            else send(member, Kind.DECIDE, list);
        }
        if (!included.get(self)) {
            noteFailure(new Failure(
                    Failure.Kind.DIED,
                    agreements.messenger.rank(),
                    list.hasRemaining()
                            ? "is cut off from another rank, and the rest go on without it"
                            : "is cut off from half of the ranks or more, which may go on without it"));
        }
        agreements.agenda.finish(this);
    }

    private void send(int member, Kind kind, ByteBuffer body) {
        agreements.send(
                context.rankOf(member), new AgreementMessage(kind, context.idAt(member), id, topic, number, body));
    }

    private BitSet lost() {
        var lost = new BitSet();
        for (int member = 0; member < context.size(); member++) {
            if (isLost(member)) lost.set(member);
        }
        return lost;
    }

    private boolean isLost(int member) {
        return agreements.messenger.departureOf(context.rankOf(member)) != null;
    }

    private boolean isNoteDue(int member) {
        return departures.isNoteDue(context.rankOf(member));
    }

    private boolean isUnreachable(int member) {
        return departures.isUnreachable(context.rankOf(member));
    }

    private final class InTree implements TreeRounds.Owner {
        @Override
        public void send(int member, Kind kind, ByteBuffer body) {
            Agreement.this.send(member, kind, body);
        }

        @Override
        public void hold(int from, ByteBuffer list) {
            Agreement.this.hold(from, list);
        }
    }
}
