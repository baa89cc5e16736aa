package io.rankwire.internal.protocol.match;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.wire.Wire;
import java.util.ArrayDeque;
import java.util.List;

/** Where a rank's receives and messages wait for each other. Each protocol brings its envelopes here. */
public final class Matcher {
    private static final int SPARES = 4096;

    public final PostedQueue receives = new PostedQueue();
    public final PostedQueue probes = new PostedQueue();
    public final UnexpectedQueue unexpected = new UnexpectedQueue();

    private final Agenda agenda;
    private final ArrayDeque<Unexpected> spare = new ArrayDeque<>();

    public Matcher(Agenda agenda) {
        this.agenda = agenda;
    }

    public void post(Receive receive) {
        (receive.probe ? probes : receives).post(receive);
    }

    public void post(LightReceive receive) {
        receives.post(receive);
        agenda.detachUnmade();
    }

    /** Gives a whole message to the oldest light receive, or returns false if it has to find its receive in the usual way. */
    public boolean deliverLightly(int source, long key, int label, long address, int bytes) {
        LightReceive receive = receives.peekLight(key, source);
        if (receive == null || !offer(receive, source, key, label, address, bytes)) return false;
        receives.removeOldestLight();
        agenda.finishUnmade();
        return true;
    }

    /** Returns whether a light receive has ended with a whole message that it matches. */
    public static boolean offer(LightReceive receive, int source, long key, int label, long address, int bytes) {
        Context context = receive.context();
        if (context.polledAlone) context.polledAlone = false;
        return receive.take(context.memberOf(source), Wire.tag(key), label, address, bytes);
    }

    /** Fails a receive with {@code cause} if it is unmatched. */
    public void withdraw(Receive receive, Failure cause) {
        if ((receive.probe ? probes : receives).withdraw(receive)) agenda.finish(receive, cause);
    }

    /** Fails a context's unmatched receives and probes, or those from any source, and returns whether there were any. */
    public boolean failReceives(Context context, boolean wildcardsOnly, Failure cause) {
        List<Receive> unmatched = receives.of(context);
        unmatched.addAll(probes.of(context));
        if (wildcardsOnly) unmatched.removeIf(receive -> receive.peer != Transfer.ANY);
        for (Receive receive : unmatched) withdraw(receive, cause);
        return !unmatched.isEmpty();
    }

    /** All receives and probes. */
    public List<Receive> unmatched() {
        List<Receive> all = receives.toList();
        all.addAll(probes.toList());
        return all;
    }

    /** An envelope for its protocol to complete, and then to {@link #keep}. */
    public Unexpected newMessage(int source, int label, long key, long signature, long size) {
        Unexpected message = spare.isEmpty() ? new Unexpected() : spare.pop();
        message.source = source;
        message.key = key;
        message.label = label;
        message.signature = signature;
        message.size = size;
        message.envelope = 0;
        message.sendId = 0;
        message.unreadable = false;
        message.claim = 0;
        message.recalled = false;
        return message;
    }

    /** Queues a message that no receive was waiting for, and shows it to the probes. */
    public void keep(Unexpected message) {
        unexpected.add(message);
        while (message.claim == 0 && !probes.isEmpty()) {
            Receive probe = probes.take(message.key, message.source);
            if (probe != null) show(message, probe);
            else return;
        }
    }

    /** Queues a message for one probe alone, which claims it and is no longer posted. */
    public void keepFor(Receive probe, Unexpected message) {
        unexpected.add(message);
        show(message, probe);
    }

    /** Finishes a probe with a message that stays queued. */
    public void show(Unexpected message, Receive probe) {
        probe.match(message);
        if (probe.claiming) probe.claim = unexpected.claim(message);
        agenda.finish(probe);
    }

    /** Takes a message out of the queue for good. */
    public void forget(Unexpected message) {
        unexpected.remove(message);
        if (spare.size() < SPARES) spare.push(message);
    }
}
