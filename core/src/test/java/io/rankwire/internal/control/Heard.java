package io.rankwire.internal.control;

import io.rankwire.internal.status.Snapshot;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** A rank's events, as text. */
class Heard implements JobEvents {
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    static Heard by(Bootstrap rank) {
        var heard = new Heard();
        rank.listen(heard);
        return heard;
    }

    String next() throws InterruptedException {
        return events.take();
    }

    @Override
    public void died(int rank, String cause) {
        events.add("died " + rank);
    }

    @Override
    public void unreachable(int rank, String cause) {
        events.add("unreachable " + rank);
    }

    @Override
    public void ended(String reason) {
        events.add("ended: " + reason);
    }

    @Override
    public void failed(Throwable cause) {
        events.add("failed: " + cause);
    }

    @Override
    public void breakCycle() {
        events.add("break the cycle");
    }

    @Override
    public void closed(int rank, byte[] note, byte[] decisions) {
        events.add(rank + " left " + (note.length == 0 ? "nothing" : note[0]));
    }

    @Override
    public Snapshot status(Predicate<Thread> ours) {
        return Snapshot.of("idle");
    }
}
