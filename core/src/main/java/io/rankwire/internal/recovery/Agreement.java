package io.rankwire.internal.recovery;

import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Context;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Gives all members the same list of their contributions, whoever dies meanwhile.
 *
 * <p>The first member that is still there leads. It waits for an offer from each of the others, proposes a list, and
 * decides once they have all accepted it. So when anyone has decided, every survivor holds that proposal, and a later
 * leader learns of it from their offers and proposes it again. It takes four hops, and the leader 4(n-1) messages.
 *
 * <p>Two members whose link is broken take each other for lost. The list then leaves one of them out.
 * Lost members that are not known to be dead may have a leader of their own, so a leader decides only with a quorum: more
 * than half of the members that may be alive, or half of them with the first. Otherwise its list is empty.
 */
public final class Agreement extends Operation {
    /** The longest contribution. */
    private static final int MAX_BYTES = Byte.MAX_VALUE;

    /** The launcher's word of a death can follow a broken lane by this much, and then restores a quorum. */
    private static final long NEWS_NS = 3_000_000_000L;

    private static final int RECOUNTS = 30;

    private static final byte ABSENT = -1;
    private static final int NOBODY = -1;
    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    final int id;
    final long topic;
    final int number;
    private final Agreements agreements;
    private final Context context;
    private final String title;
    private final int self;
    private final byte[] contribution;

    /** Members whose messages wait for the decision. */
    private final BitSet inTouch = new BitSet();

    private int leader = NOBODY;
    private int acceptedFrom = NOBODY;
    private ByteBuffer accepted = EMPTY;

    // As the leader
    private final TreeMap<Integer, Offer> offers = new TreeMap<>();
    private final BitSet awaited = new BitSet();
    private boolean proposed;
    private int recounts;
    private boolean recountDue;

    @SuppressWarnings("ArrayRecordComponent")
    private record Offer(byte[] contribution, BitSet lost, int acceptedFrom, ByteBuffer accepted) {
        static Offer decode(ByteBuffer in) {
            byte[] contribution = new byte[in.get()];
            byte[] lost = new byte[in.get(contribution).getInt()];
            in.get(lost);
            return new Offer(contribution, BitSet.valueOf(lost), in.getInt(), in.slice());
        }

        ByteBuffer encode() {
            byte[] bits = lost.toByteArray();
            return ByteBuffer.allocate(9 + contribution.length + bits.length + accepted.remaining())
                    .put((byte) contribution.length)
                    .put(contribution)
                    .putInt(bits.length)
                    .put(bits)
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
        this.context = context;
        this.self = context.memberOf(agreements.messenger.rank());
        this.id = context.idAt(self);
        this.topic = topic;
        this.number = number;
        this.title = title;
        this.contribution = contribution;
    }

    /** Once it has succeeded: the contributions by member, without those who were lost. */
    public SortedMap<Integer, ByteBuffer> contributions() {
        SortedMap<Integer, ByteBuffer> all = new TreeMap<>();
        ByteBuffer in = accepted.duplicate();
        for (int member = 0; in.hasRemaining(); member++) {
            int bytes = in.get();
            if (bytes == ABSENT) continue;
            all.put(member, in.slice(in.position(), bytes));
            in.position(in.position() + bytes);
        }
        return all;
    }

    @Override
    public String describe() {
        return title;
    }

    /** Not just the leader: a member that has yet to come may first revoke what holds up another. */
    @Override
    public void addAwaited(Awaited ranks) {
        context.addAnyMember(ranks);
    }

    void receive(int rank, AgreementMessage message) {
        int member = context.memberOf(rank);
        if (message.kind() == AgreementMessage.Kind.DECIDE) {
            inTouch.clear(member);
            // A later agreement's decision means that the others have gone on without this member.
            decide(message.number() == number ? message.body() : EMPTY);
            return;
        }
        inTouch.set(member);
        if (message.kind() == AgreementMessage.Kind.OFFER) {
            offers.put(member, Offer.decode(message.body().duplicate()));
            if (!proposed) awaited.clear(member);
        } else if (message.kind() == AgreementMessage.Kind.PROPOSE && member == leader) {
            acceptedFrom = member;
            accepted = message.body();
            send(member, AgreementMessage.Kind.ACCEPT, EMPTY);
        } else if (message.kind() == AgreementMessage.Kind.ACCEPT) {
            awaited.clear(member);
        }
        advance();
    }

    void advance() {
        if (leader == NOBODY || isLost(leader)) follow(lost().nextClearBit(0));
        if (leader != self || isWaiting()) return;
        if (!proposed) {
            proposed = true;
            accepted = proposal();
            awaitOthers();
            awaited.stream().forEach(member -> send(member, AgreementMessage.Kind.PROPOSE, accepted));
        }
        if (isWaiting() || recountDue) return;
        if (hasQuorum()) {
            decide(accepted);
        } else if (recounts++ == RECOUNTS) {
            decide(EMPTY);
        } else {
            recountDue = true;
            agreements.agenda.after(NEWS_NS / RECOUNTS, () -> {
                recountDue = false;
                if (!isDone()) advance();
            });
        }
    }

    /** Those who count for it have accepted the list, and are on it. */
    private boolean hasQuorum() {
        Set<Integer> listed = contributions().keySet();
        int lead = 0;
        int first = 0;
        for (int member = 0; member < context.size(); member++) {
            if (isLost(member) && !agreements.messenger.departures().isUnreachable(context.rankOf(member))) continue;
            int vote = listed.contains(member) && !isLost(member) ? 1 : -1;
            if (first == 0) first = vote;
            lead += vote;
        }
        return lead > 0 || (lead == 0 && first > 0);
    }

    private void follow(int next) {
        leader = next;
        var offer = new Offer(contribution, lost(), acceptedFrom, accepted);
        if (leader != self) {
            send(leader, AgreementMessage.Kind.OFFER, offer.encode());
            return;
        }
        offers.put(self, offer);
        awaitOthers();
        offers.keySet().forEach(awaited::clear);
        if (self > 0) awaited.stream().forEach(member -> send(member, AgreementMessage.Kind.ASK, EMPTY));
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
        var list = new ByteArrayOutputStream();
        for (int member = 0; member < context.size(); member++) {
            Offer offer = out.get(member) ? null : offers.get(member);
            list.write(offer == null ? ABSENT : offer.contribution.length);
            if (offer != null) list.writeBytes(offer.contribution);
        }
        return ByteBuffer.wrap(list.toByteArray());
    }

    private void decide(ByteBuffer list) {
        accepted = list;
        agreements.decided(this, new AgreementMessage(AgreementMessage.Kind.DECIDE, id, id, topic, number, list));
        Set<Integer> included = contributions().keySet();
        for (int member = 0; member < context.size(); member++) {
            // One that is left out alive may not hear it from the leader, and would go on alone once the rest have
            // closed.
            boolean leftOut = included.contains(self) && !included.contains(member);
            if (leftOut) agreements.messenger.departures().giveUp(context.rankOf(member));
            if ((inTouch.get(member) || leftOut) && !isLost(member)) send(member, AgreementMessage.Kind.DECIDE, list);
        }
        if (!included.contains(self)) {
            noteFailure(new Failure(
                    Failure.Kind.DIED,
                    agreements.messenger.rank(),
                    list.hasRemaining()
                            ? "is cut off from another rank, and the rest go on without it"
                            : "is cut off from half of the ranks or more, which may go on without it"));
        }
        agreements.agenda.finish(this);
    }

    private void send(int member, AgreementMessage.Kind kind, ByteBuffer body) {
        agreements.send(
                context.rankOf(member), new AgreementMessage(kind, context.idAt(member), id, topic, number, body));
    }

    private BitSet lost() {
        var lost = new BitSet();
        for (int member = 0; member < context.size(); member++) lost.set(member, isLost(member));
        return lost;
    }

    private boolean isLost(int member) {
        return agreements.messenger.departureOf(context.rankOf(member)) != null;
    }
}
