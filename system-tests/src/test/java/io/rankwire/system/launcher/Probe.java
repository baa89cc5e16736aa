package io.rankwire.system.launcher;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.control.JobEvents;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.status.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A rank that uses the bootstrap alone, so that launchers are tested apart from transports. */
public final class Probe implements JobEvents {
    private final Bootstrap job = Bootstraps.connect(Settings.ofProcess());
    private final int rank = job.rank();
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    public static void main(String[] args) throws Exception {
        if (args[0].equals("absent") && System.getenv("RANKWIRE_RANK").equals("1")) return;
        new Probe().run(args[0]);
    }

    private void run(String scenario) throws IOException, InterruptedException {
        job.listen(this);
        List<byte[]> all = job.exchange(new byte[] {(byte) rank});
        for (int i = 0; i < job.size(); i++) {
            if (all.get(i)[0] != i) throw new AssertionError("wrong contribution of rank " + i);
        }
        job.joined();
        switch (scenario) {
            case "hello" ->
                System.out.println(rank + "/" + job.size() + " " + job.hostName() + " " + job.singleMachine());
            case "throw" -> {
                new Thread(Probe::sleepForEver).start();
                if (rank == 1) throw new IllegalStateException("first cause");
                becomeVictim(1);
            }
            case "unwind" -> {
                if (rank != 2) becomeVictim(2);
                job.close(new byte[0]);
                Thread.sleep(700);
                System.exit(7);
            }
            case "abort" -> {
                if (rank == 1) job.abort(9, "bad mesh");
                sleepForEver();
            }
            case "survive" -> {
                if (rank == 1) Runtime.getRuntime().halt(5);
                awaitEvent("died 1");
            }
            case "first-leaves-early" -> leaveInTurn();
            case "checkpoint" -> {
                Runtime.getRuntime()
                        .addShutdownHook(new Thread(() -> System.out.println(
                                "saved " + job.exchange(new byte[1]).size())));
                System.out.println("ready");
                sleepForEver();
            }
            case "listen" -> {
                System.out.println("ready");
                for (int peers = job.size() - 1; peers > 0; peers--) System.out.println(events.take());
                Thread.sleep(1_000); // Or the others might hear of this rank's close first.
            }
            case "close-on-input" -> {
                System.out.println("ready");
                IO.readln();
                System.out.println("closing");
            }
            case "wait" -> {
                System.out.println("ready");
                sleepForEver();
            }

            default -> throw new IllegalArgumentException(scenario);
        }
        job.close(new byte[0]);
    }

    /** Rank 0 closes and exits, then rank 1 exits without closing, and rank 2 must hear of both. */
    private void leaveInTurn() throws InterruptedException {
        if (rank == 0) {
            job.close(new byte[0]);
            System.exit(0);
        }
        awaitEvent("closed 0");
        Thread.sleep(300);
        if (rank == 1) System.exit(0);
        awaitEvent("died 1");
    }

    private void awaitEvent(String wanted) throws InterruptedException {
        while (!events.take().equals(wanted)) Thread.onSpinWait();
        System.out.println(rank + " heard " + wanted);
    }

    private void becomeVictim(int culprit) throws InterruptedException {
        while (!events.take().endsWith(" " + culprit)) Thread.onSpinWait();
        job.blame(culprit);
        throw new IllegalStateException("victim");
    }

    static void sleepForEver() {
        while (true) LockSupport.park();
    }

    @Override
    public void died(int peer, String cause) {
        events.add("died " + peer);
    }

    @Override
    public void unreachable(int rank, String cause) {
        events.add("rank " + rank + " is unreachable: " + cause);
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
    public void closed(int peer, byte[] note, byte[] decisions) {
        events.add("closed " + peer);
    }

    @Override
    public Snapshot status(Predicate<Thread> ours) {
        return Snapshot.of(rank == 1 ? "computing" : "in barrier");
    }
}
