package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where processes wait until a job takes them in, or a port accepts them. It only passes words on: a rank looks who is there,
 * and decides. So it may be lost and opened anew at any time, as with a restarted rank 0. Thread-safe.
 */
public final class Lobby {
    /** What a {@code LOBBY} frame says. */
    public enum Word {
        /** From a {@link Guest}. */
        WAIT,
        /** To it: it is on the list. */
        LISTED,
        /** From a rank: | number 4 | and the places that are vacant, 4 bytes each. */
        LOOK,
        /** To it, as {@link Fields}: | number 4 | whether replacements come 1 |, and each guest whose party is complete. */
        GUESTS,
        /** From a rank: a guest's id, and its {@link Invitation}. To the guest: the same. */
        INVITE,
        /** Likewise, with the reason. */
        REFUSE,
        /** From a rank: the places that guests have taken who were not started for them, 4 bytes each. */
        FILLED,
        /** From a {@link LobbyLink}, to its own user: the lobby is out of reach, and has forgotten it. */
        BROKEN;

        private static final Word[] ALL = values();

        public Frame frame(byte[] body) {
            return new Frame(Kind.LOBBY, -1, ordinal(), body);
        }

        public Frame about(long guest, byte[] body) {
            return frame(ByteBuffer.allocate(Long.BYTES + body.length)
                    .putLong(guest)
                    .put(body)
                    .array());
        }

        public static Word of(Frame frame) {
            return ALL[frame.value()];
        }
    }

    /** What keeps the lobby, and may act on what it sees. It is called under no lock. */
    public interface Keeper {
        Keeper PASSIVE = new Keeper() {};

        /** A rank looks for guests. Returns whether new processes will come for the vacant places. */
        default boolean onLook(int[] vacant) {
            return false;
        }

        /** The job goes on with a spare in a lost rank's place. */
        default void onFilled(int place) {}

        /** The last process that was admitted over a link has left. */
        default void onDeserted() {}
    }

    private record Waiting(Guest guest, Consumer<Frame> line) {}

    private final Keeper keeper;
    private final Map<Long, Waiting> waiting = new LinkedHashMap<>();
    private final Set<Link> links = new HashSet<>();
    private final Set<Link> admitted = new HashSet<>();

    /** The parties that have been complete, and whose rest need not wait for those who have left. */
    private final Set<Long> complete = new HashSet<>();

    /** The lines of guests that have been invited, and have yet to be admitted or to come back. */
    private final Set<Consumer<Frame>> invited = new HashSet<>();

    private boolean anyTakenIn;
    private @Nullable String pendingClosure;
    private @Nullable String closure;

    public Lobby(Keeper keeper) {
        this.keeper = keeper;
    }

    /** A way in for this process. */
    public LobbyLine line() {
        return new LobbyLine(line -> {
            Consumer<Frame> answers = line::deliver;
            return frame -> accept(frame, answers);
        });
    }

    /** Takes a frame. {@code line} takes the answers, and stands for the sender until it {@link #leave}s. */
    public void accept(Frame frame, Consumer<Frame> line) {
        if (frame.kind() == Kind.ADMITTED) noteAdmitted(line);
        if (frame.kind() != Kind.LOBBY) return;
        try {
            switch (Word.of(frame)) {
                case WAIT -> list(Guest.decode(frame.body()), line);
                case LOOK -> look(ByteBuffer.wrap(frame.body()), line);
                case INVITE, REFUSE -> passOn(frame);
                case FILLED -> {
                    for (ByteBuffer places = ByteBuffer.wrap(frame.body()); places.remaining() >= Integer.BYTES; )
                        keeper.onFilled(places.getInt());
                }
                default -> {}
            }
        } catch (ProtocolException damaged) {
            line.accept(refusal(0, String.valueOf(damaged.getMessage())));
        }
    }

    public synchronized void leave(Consumer<Frame> line) {
        waiting.values().removeIf(entry -> entry.line.equals(line));
        uninvite(line);
    }

    /** Serves a link until it ends. */
    public void serve(Link link, Frame first) {
        Consumer<Frame> line = link::send;
        boolean deserted;
        try (link) {
            synchronized (this) {
                links.add(link);
            }
            for (Frame frame = first; frame != null; frame = isClosed() ? null : link.receive()) {
                if (frame.kind() == Kind.ADMITTED) admit(link);
                accept(frame, line);
            }
        } finally {
            synchronized (this) {
                leave(line);
                links.remove(link);
                deserted = admitted.remove(link) && admitted.isEmpty();
            }
        }
        if (deserted) keeper.onDeserted();
    }

    /** Whether a process that was admitted still has its link, or one is on its way in. */
    synchronized boolean leadsToRanks() {
        return !admitted.isEmpty() || !invited.isEmpty();
    }

    /** Whether a guest of this very lobby has become a rank. Others say that they are ranks when they first come to look. */
    synchronized boolean hasTakenAnyIn() {
        return anyTakenIn;
    }

    /** For when the last rank that its keeper knows of has ended: closes it, unless a guest turns out to carry the job on. */
    public synchronized void closeIfDeserted(String reason) {
        if (!admitted.isEmpty()) return;
        if (invited.isEmpty()) close(reason);
        else pendingClosure = reason;
    }

    private synchronized void noteAdmitted(Consumer<Frame> line) {
        anyTakenIn |= invited.remove(line);
        pendingClosure = null;
    }

    private void uninvite(Consumer<Frame> line) {
        if (invited.remove(line) && pendingClosure != null) closeIfDeserted(pendingClosure);
    }

    synchronized void tellAdmitted(Frame frame) {
        for (Link link : admitted) link.send(frame);
    }

    /** Refuses those who wait, and all who come. */
    public synchronized void close(String reason) {
        if (closure != null) return;
        closure = reason;
        waiting.forEach((id, entry) -> entry.line.accept(refusal(id, reason)));
        waiting.clear();
        links.forEach(Link::close);
    }

    public synchronized boolean isClosed() {
        return closure != null;
    }

    private synchronized void admit(Link link) {
        admitted.add(link);
    }

    private synchronized void list(Guest guest, Consumer<Frame> line) {
        uninvite(line);
        if (closure == null) waiting.put(guest.id(), new Waiting(guest, line));
        line.accept(closure == null ? Word.LISTED.frame(new byte[0]) : refusal(guest.id(), closure));
    }

    private void look(ByteBuffer question, Consumer<Frame> line) {
        int number = question.getInt();
        int[] vacant = new int[question.remaining() / Integer.BYTES];
        question.asIntBuffer().get(vacant);
        List<byte[]> fields = new ArrayList<>();
        fields.add(ByteBuffer.allocate(Integer.BYTES + 1)
                .putInt(number)
                .put((byte) (keeper.onLook(vacant) ? 1 : 0))
                .array());
        for (Guest guest : completeParties()) fields.add(guest.encode());
        line.accept(Word.GUESTS.frame(Fields.join(fields)));
    }

    private synchronized List<Guest> completeParties() {
        Map<Long, List<Guest>> parties = new LinkedHashMap<>();
        for (Waiting entry : waiting.values()) {
            Arrival arrival = entry.guest.arrival();
            parties.computeIfAbsent(
                            arrival.partySize() == 1 ? entry.guest.id() : arrival.party(), _ -> new ArrayList<>())
                    .add(entry.guest);
        }
        List<Guest> guests = new ArrayList<>();
        parties.forEach((party, members) -> {
            int size = members.getFirst().arrival().partySize();
            if (size > 1 && members.size() >= size) complete.add(party);
            members.sort(Comparator.comparingInt(guest -> guest.arrival().partyRank()));
            if (size == 1 || complete.contains(party)) guests.addAll(members);
        });
        return guests;
    }

    private synchronized void passOn(Frame answer) {
        Waiting entry = waiting.remove(ByteBuffer.wrap(answer.body()).getLong());
        if (entry == null) return;
        if (Word.of(answer) == Word.INVITE) invited.add(entry.line);
        entry.line.accept(answer);
    }

    private static Frame refusal(long guest, String reason) {
        return Word.REFUSE.about(guest, reason.getBytes(StandardCharsets.UTF_8));
    }
}
