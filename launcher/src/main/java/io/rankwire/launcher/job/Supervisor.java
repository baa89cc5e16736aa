package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Lobby;
import io.rankwire.internal.control.Lookout;
import io.rankwire.internal.control.Packing;
import io.rankwire.internal.control.Rendezvous;
import io.rankwire.internal.status.Monitor;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.job.Failures.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one job to its end. All its state belongs to the thread in {@link #await}; other threads queue events. */
public final class Supervisor {
    private static final int TIMED_OUT = 124;
    private static final int BROKEN_PIPE = 128 + 13;
    private static final long TICK_MS = 50;
    private static final long LAST_RESORT_MS = 8_000;
    private static final String JOB_OVER = "the job has ended";

    /** A host's name, ranks and agent. */
    public record Site(String name, List<Integer> ranks, AgentHandle agent) {
        /** Without comparing the ranks, which each frame would pay for. */
        boolean is(Site other) {
            return agent.equals(other.agent);
        }
    }

    /** When a job is ended. With {@code keepGoing}, a failed rank does not end it, and so many get a new process. */
    public record Policy(
            @Nullable Duration timeout,
            Duration grace,
            boolean keepGoing,
            int maxReplacements,
            Duration stallWarning) {}

    private record Ending(int status, String message) {}

    /** The first ones, and then those of replacements. */
    private final List<Site> sites;

    private final Expansion expansion;
    private final Replacements replacements;
    private final LobbyRelay relay;
    private final Children children;
    private final Policy policy;
    private final JobOutput output;
    private final Recordings recordings;
    private final Lookout lookout;
    private final int size;

    /** By rank: where its latest process is. */
    private final Site[] siteOf;

    private final Rendezvous rendezvous;
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final Failures failures = new Failures();
    private final BitSet running = new BitSet();
    private final BitSet connected = new BitSet();
    private final BitSet unreachable = new BitSet();
    private final BitSet closed = new BitSet();
    private final BitSet replaced = new BitSet();

    /** The ranks for which no new process could be started. Any thread may read it. */
    private final Set<Integer> abandoned = ConcurrentHashMap.newKeySet();

    private final long startNs = System.nanoTime();
    private @Nullable Ending ending;

    private boolean timedOut;
    private boolean incurable;
    private boolean killed;
    private long stoppedNs;
    private long signalledNs;

    public Supervisor(List<Site> first, Policy policy, Expansion expansion, JobOutput output, Recordings recordings) {
        this.recordings = recordings;
        this.sites = new ArrayList<>(first);
        this.policy = policy;
        this.expansion = expansion;
        this.output = output;
        size = first.stream().mapToInt(site -> site.ranks.size()).sum();
        siteOf = new Site[size];
        int[] branchOf = new int[size];
        for (int site = 0; site < first.size(); site++) {
            for (int rank : first.get(site).ranks) {
                siteOf[rank] = first.get(site);
                branchOf[rank] = site;
            }
        }
        rendezvous =
                new Rendezvous(branchOf, (frame, site) -> first.get(site).agent.send(frame));
        lookout = new JobLookout();
        replacements = new Replacements(policy.maxReplacements);
        relay = new LobbyRelay(expansion, new Vacancies());
        children = new Children(expansion);
        running.set(0, size);
        if (expansion.joins()) replacements.noteOutside(0, size);
    }

    void start() {
        sites.forEach(this::start);
    }

    private void start(Site site) {
        site.agent.start(frame -> receive(site, frame));
    }

    /** Ends a spawned job in silence. Any thread may call it. */
    void cancel() {
        events.add(() -> stop(LaunchException.FAILURE, ""));
    }

    /** The same, with no grace. */
    void cancelNow() {
        cancel();
        events.add(this::kill);
    }

    /** Ends the job. Any thread may call this and the next two. */
    void onSignal(int number) {
        haltIfStuck(128 + number);
        events.add(() -> signalled(number));
    }

    void report() {
        events.add(() -> lookout.monitor().report(rows -> output.say("jrun: " + heading() + rows)));
    }

    void passOn(String signal) {
        events.add(() -> broadcast(Frame.of(Kind.SIGNAL, -1, 0, signal)));
        children.passOn(signal);
    }

    /** After a failure: whether it came from a rank or a host, and not from the user or from a mistake that would recur. */
    boolean isWorthRepeating() {
        return !incurable
                && !timedOut
                && signalledNs == 0
                && output.failure() == null
                && (ending != null || failures.any() || children.anyIsWorthRepeating());
    }

    void announceRestart(int restart, int most) {
        output.say("jrun: starting the job again, restart " + restart + " of " + most);
        for (int rank = 0; rank < size; rank++) output.resume(rank);
    }

    /** Returns the exit status. {@code jrun status} shows the description, and finds no job without one. */
    int await(@Nullable String description) throws InterruptedException {
        var desk = new StatusDesk(expansion.secret(), relay.lobby);
        if (description != null)
            desk.open(
                    description,
                    reader -> events.add(() -> lookout.monitor().report(rows -> reader.accept(heading() + rows))));
        while (!running.isEmpty() || children.anyRuns()) {
            Runnable event = events.poll(TICK_MS, TimeUnit.MILLISECONDS);
            if (event != null) event.run();
            replacements.forgiveFilled(failures);
            rendezvous.announce(System.nanoTime());
            if (events.isEmpty() || running.isEmpty()) tick(System.nanoTime());
        }
        desk.close();
        relay.lobby.close(JOB_OVER);
        for (Site site : sites) site.agent.finish();
        boolean recorded = recordings.finish(output);
        if (ending != null && !ending.message.isEmpty()) output.say(ending.message);
        for (Site site : sites) site.agent.awaitEnd();
        if (ending != null) return ending.status;
        return replacements
                .firstUnmended()
                .or(() -> failures.firstCause(System.nanoTime() + Failures.PATIENCE_NS + 1))
                .map(Failure::status)
                .orElse(recorded ? children.status() : LaunchException.FAILURE);
    }

    /** Output is written on the agent's thread, so that a slow reader holds back the ranks and not the events. */
    private void receive(Site site, Frame frame) {
        if (frame.kind() == Kind.OUTPUT) {
            output.write(frame.rank(), frame.value(), frame.body());
            return;
        }
        if (recordings.accept(frame)) return;
        if (frame.kind() == Kind.EXITED) output.end(frame.rank());
        events.add(() -> handle(site, frame));
    }

    private void handle(Site site, Frame frame) {
        int rank = frame.rank();
        if (rank >= 0 && !site.is(siteOf[rank])) return; // From a process that has been replaced.
        lookout.observe(frame);
        switch (frame.kind()) {
            case HELLO -> {
                connected.set(rank);
                if (!replacements.isOutside(rank)) rendezvous.catchUp(rank, site.agent::send);
            }
            case BLAME -> {
                if (frame.value() >= 0 && frame.value() < size) failures.blame(rank, frame.value());
            }
            case FAILED -> {
                fail(rank, frame.value(), "failed", frame.text());
                died(rank, "failed: " + frame.text().lines().findFirst().orElse("its main method threw"));
            }
            case ABORT -> {
                stop(
                        frame.value(),
                        "jrun: " + name(rank) + " aborted the job with status " + frame.value() + ": " + frame.text());
                died(rank, "aborted the job");
            }

            case EXITED -> {
                exited(rank, frame.value(), frame.text());
                afterEnd(rank);
                if (policy.maxReplacements > 0 && site.ranks.stream().noneMatch(other -> runsAt(site, other)))
                    site.agent.finish();
            }
            case ENDED -> {
                incurable |= ending == null && frame.value() == Monitor.DEADLOCKED;
                stop(frame.value(), "jrun: " + frame.text());
            }
            case LOBBY -> relay.accept(frame, site.agent);
            case ADMITTED -> {
                replacements.noteAdmitted(rank);
                relay.accept(frame, site.agent);
            }
            case SPAWN -> children.accept(frame, site.agent);
            case BROKEN -> lost(site, frame.text());
            case BATCH -> unbatch(site, frame);
            case PUT -> rendezvous.accept(frame);
            case CLOSED -> {
                closed.set(rank);
                rendezvous.accept(frame);
            }
            default -> {}
        }
    }

    private void unbatch(Site site, Frame batch) {
        try {
            for (Frame frame : Packing.unpackFrames(batch.body())) handle(site, frame);
        } catch (IOException e) {
            lost(site, "a damaged frame arrived: " + e.getMessage());
        }
    }

    private void exited(int rank, int status, String earlyOutput) {
        running.clear(rank);
        if (status == 0) {
            failures.succeeded(rank);
            died(rank, "exited without closing its Job, or without joining");
            return;
        }
        boolean refusedOption = earlyOutput.contains("Could not create the Java Virtual Machine");
        String what = Failures.describeExit(status);
        fail(
                rank,
                refusedOption ? LaunchException.WRONG_COMMAND_LINE : status,
                refusedOption ? "could not start" : what,
                earlyOutput);
        died(rank, what);
    }

    private void lost(Site site, String cause) {
        List<Integer> ranks =
                site.ranks.stream().filter(rank -> runsAt(site, rank)).toList();
        if (ranks.isEmpty()) return;
        site.agent.finish();
        replacements.lostHosts().add(site.name);
        // A first host that never starts is a mistake, which no replacement would mend.
        boolean started = site.ranks.stream().anyMatch(rank -> connected.get(rank) || replaced.get(rank));
        if (!started || !policy.keepGoing) stop(LaunchException.FAILURE, "jrun: host " + site.name + ": " + cause);
        for (int rank : ranks) {
            running.clear(rank);
            output.end(rank);
            cutOff(rank, "was lost with its host: " + cause);
        }
        ranks.forEach(this::afterEnd);
    }

    private boolean runsAt(Site site, int rank) {
        return running.get(rank) && site.is(siteOf[rank]);
    }

    /** A rank that has ended without failing is replaced only when the others ask for it. */
    private void afterEnd(int rank) {
        relay.leave(rank);
        closeLobbyIfOver();
        if (failures.has(rank)) replace(rank);
        if (!running.get(rank)) replacements.noteEnded(rank);
    }

    private void closeLobbyIfOver() {
        if (!replacements.anyInside(running)) relay.lobby.closeIfDeserted(JOB_OVER);
    }

    private void replace(int rank) {
        boolean goesOn = expansion.joins()
                ? !replacements.isOutside(rank) || replacements.anyInside(running)
                : !relay.lobby.isClosed();
        if (policy.maxReplacements == 0 || ending != null || running.get(rank) || abandoned.contains(rank) || !goesOn)
            return;
        Map<String, Integer> load = new HashMap<>();
        running.stream().forEach(other -> load.merge(siteOf[other].name, 1, Integer::sum));
        Site site = replacements.haveRunOut()
                ? null
                : expansion.replacement(rank, siteOf[rank].name, replacements.lostHosts(), load);
        if (site == null) {
            abandoned.add(rank);
            output.say("jrun: rank " + rank + " is not replaced: "
                    + (replacements.haveRunOut()
                            ? "that would be more than --max-replacements " + policy.maxReplacements
                            : "no host has room"));
            return;
        }
        int number = replacements.noteStarted(rank, failures.forget(rank));
        output.say("jrun: starting a new rank " + rank + " on " + site.name + ", replacement " + number + " of at most "
                + policy.maxReplacements);
        for (BitSet state : List.of(connected, unreachable, closed)) state.clear(rank);
        replaced.set(rank);
        running.set(rank);
        siteOf[rank] = site;
        sites.add(site);
        output.resume(rank);
        start(site);
    }

    /** A rank that may still run. It counts as failed whatever it does next, as the job is no longer one. */
    private void cutOff(int rank, String what) {
        unreachable.set(rank);
        fail(rank, LaunchException.FAILURE, what, "");
        rendezvous.unreachable(rank, "it " + what.lines().findFirst().orElse(""));
    }

    private void died(int rank, String what) {
        rendezvous.died(rank, "it " + what);
    }

    private void fail(int rank, int status, String what, String detail) {
        // A replacement that the job has ended without is sent away, which is no failure of its own.
        if (replacements.isOutside(rank) && !expansion.joins() && relay.lobby.isClosed()) return;
        var failure = new Failure(rank, status, what, detail, System.nanoTime());
        if (!failures.add(failure)) return;
        output.record(rank, detail);
        incurable |= status == LaunchException.WRONG_COMMAND_LINE && !detail.isEmpty();
        if (!policy.keepGoing || ending != null) return;
        // A wrong command line is wrong for all ranks, and there is nothing to go on with.
        // Ranks that join another job are taken in together, so the rest would wait in vain.
        if ((status == LaunchException.WRONG_COMMAND_LINE && !detail.isEmpty())
                || (expansion.joins() && !replacements.anyAdmitted())) stop(status, describe(failure));
        else output.say(describe(failure));
    }

    private void tick(long nowNs) {
        if (!policy.keepGoing && ending == null)
            failures.firstCause(nowNs).ifPresent(cause -> stop(cause.status(), describe(cause)));
        IOException lostOutput = output.failure();
        if (lostOutput != null) {
            boolean readerLeft = String.valueOf(lostOutput.getMessage()).contains("Broken pipe");
            stop(
                    readerLeft ? BROKEN_PIPE : LaunchException.FAILURE,
                    readerLeft ? "" : "jrun: cannot write the job's output: " + lostOutput.getMessage());
        }
        Duration timeout = policy.timeout;
        if (timeout != null && !timedOut && nowNs - startNs > timeout.toNanos()) {
            timedOut = true;
            haltIfStuck(TIMED_OUT);
            if (ending == null)
                lookout.monitor()
                        .report(rows ->
                                stop(TIMED_OUT, "jrun: the job timed out (--timeout). Its ranks were here:\n" + rows));
        }
        lookout.monitor().tick(nowNs);
        if (ending != null && nowNs - stoppedNs > policy.grace.toNanos()) kill();
    }

    private String heading() {
        return "after " + (System.nanoTime() - startNs) / 1_000_000_000 + " s the ranks are here:\n";
    }

    private void signalled(int number) {
        long nowNs = System.nanoTime();
        // One Ctrl-C can arrive twice: from the terminal, and passed on by the script.
        if (signalledNs != 0 && nowNs - signalledNs > 500_000_000) kill();
        if (signalledNs == 0) signalledNs = nowNs;
        stop(128 + number, "jrun: ended the job on a signal");
    }

    /** The first reason to end the job is the one that counts. */
    private void stop(int status, String message) {
        if (ending != null) return;
        ending = new Ending(status, message);
        stoppedNs = System.nanoTime();
        children.stop();

        broadcast(Frame.of(Kind.STOP, -1, 0));
    }

    private void kill() {
        if (killed) return;
        killed = true;
        broadcast(Frame.of(Kind.STOP, -1, 1));
        children.kill();
    }

    /** Nobody may be reading the output, or a host may not answer. The agents' reapers clean up all the same. */
    private void haltIfStuck(int status) {
        Daemons.start("jrun-last-resort", () -> {
            if (Daemons.sleep(policy.grace.toMillis() + LAST_RESORT_MS))
                Runtime.getRuntime().halt(status);
        });
    }

    private void broadcast(Frame frame) {
        for (Site site : sites) site.agent.send(frame);
    }

    private String describe(Failure failure) {
        return "jrun: " + name(failure.rank()) + " " + failure.what()
                + (failure.detail().isBlank() ? "" : ":\n" + failure.detail());
    }

    private String name(int rank) {
        return "rank " + rank + " on " + siteOf[rank].name;
    }

    /** Hears, on any thread, which places the survivors want filled. */
    private final class Vacancies implements Lobby.Keeper {
        @Override
        public boolean onLook(int[] vacant) {
            for (int rank : vacant) {
                if (rank >= 0 && rank < size) events.add(() -> replace(rank));
            }
            return replacements.areExpected() && Arrays.stream(vacant).noneMatch(abandoned::contains);
        }

        @Override
        public void onFilled(int place) {
            if (place >= 0 && place < size) replacements.noteFilled(place);
        }

        @Override
        public void onDeserted() {
            events.add(Supervisor.this::closeLobbyIfOver);
        }
    }

    private final class JobLookout extends Lookout {
        JobLookout() {
            super(size, policy.stallWarning);
        }

        @Override
        protected void broadcast(Frame frame) {
            Supervisor.this.broadcast(frame);
        }

        @Override
        public @Nullable String absence(int rank) {
            if (!running.get(rank)) return "has ended";
            if (unreachable.get(rank)) return "is unreachable";
            return closed.get(rank) ? "has closed its Job" : connected.get(rank) ? null : "is still starting";
        }

        @Override
        public String hostOf(int rank) {
            return siteOf[rank].name;
        }

        @Override
        public void warn(String report) {
            if (ending == null) output.say("jrun: warning: " + report);
        }

        @Override
        public void deadlocked(String report) {
            incurable |= ending == null;
            stop(Monitor.DEADLOCKED, "jrun: " + report);
        }
    }
}
