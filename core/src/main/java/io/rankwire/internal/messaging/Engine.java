package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Route;
import io.rankwire.internal.transport.threads.LoopbackTransport;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's progress engine: a state machine that never blocks, and that whichever thread is inside drives.
 *
 * <p>Callers bracket their use with {@link #enter()} and {@link #leave()}. Only {@link #await} lets go of the lock in
 * between. An {@link Error} in between may have left anything half done, so they pass it to {@link #fail}.
 */
public final class Engine {
    /** The longest payload of a notice. */
    public static final int NOTICE_BYTES = Lane.WHOLE_BYTES;

    /** From this size, a transfer that is left behind wakes the background thread at once. */
    private static final long HURRY_BYTES = 1 << 20;

    /** What an empty poll takes of virtual time. */
    private static final long VIRTUAL_POLL_NS = 250;

    private static final long EXIT_LOCK_NS = 2_000_000_000;

    private final int rank;
    private final Network network;
    private final Limits limits;
    private final Scheduler scheduler;
    private final EngineLock lock = new EngineLock();
    private final Agenda agenda = new Agenda();
    private final Poller poller;
    private final Background background;
    private final @Nullable Peer[] peers;

    final BufferPool pool = new BufferPool();
    final Contexts contexts = new Contexts(this);
    final Departures departures = new Departures(this);
    final Halt halt = new Halt();
    final Watch watch;
    final Waiters waiters;
    final Outbound outbound;
    final Inbound inbound;
    final Rendezvous rendezvous;
    final Offers offers = new Offers(this);
    private final Inspector inspector;

    @Nullable
    Observer observer;

    private int detachedOperations;
    private volatile boolean closing;
    private boolean transportsClosed;

    /** Changes whenever the application polls. */
    long applicationPasses;

    /** Operations that have ended well. */
    long successes;

    /** Set when a frame finishes something that a thread or a task waits for. */
    boolean callerCanGoOn;

    public Engine(int rank, Network network, Limits limits, Scheduler scheduler) {
        this.rank = rank;
        this.network = network;
        this.limits = limits;
        this.scheduler = scheduler;
        peers = new Peer[network.routes().size()];
        poller = new Poller(network.transports(), new Dispatcher(this));
        watch = new Watch(poller, agenda, scheduler);
        waiters = new Waiters(this, lock, scheduler);
        background = new Background(this, lock, scheduler);
        outbound = new Outbound(this, pool.take(NOTICE_BYTES));
        inbound = new Inbound(this, limits);
        rendezvous = new Rendezvous(this, limits);
        inspector = new Inspector(this, lock, scheduler);
    }

    /** Starts the background thread. {@code onFailure} hears of what has halted the engine. Needs no lock. */
    public void start(Alarm alarm, Consumer<Throwable> onFailure) {
        halt.reportTo(onFailure);
        background.start(rank);
        alarm.attach(this);
    }

    public int rank() {
        return rank;
    }

    public BufferPool pool() {
        return pool;
    }

    public Contexts contexts() {
        return contexts;
    }

    public Inspector inspector() {
        return inspector;
    }

    public void observeWith(@Nullable Observer next) {
        observer = next;
    }

    /** Tells the observer, if there is one, of an operation that is about to start. */
    public void starting(Operation operation) {
        if (observer != null) observer.started(operation, !operation.detached);
    }

    public boolean crowded() {
        return limits.crowded();
    }

    /** Whether it is closing, closed or halted, and so starts nothing more. */
    public boolean isClosing() {
        return closing;
    }

    public boolean isHalted() {
        return halt.cause != null;
    }

    /** Halts the engine, for a caller that throws the result. Allocates nothing, and calls nothing. */
    public <T extends Throwable> T fail(T error) {
        if (halt.cause == null) halt.cause = error;
        halt.shown = true;
        closing = true;
        return error;
    }

    /** Halts the engine for an error on one of the library's own threads. Needs no lock, and allocates nothing. */
    public void failed(Throwable error) {
        if (halt.cause == null) halt.cause = error;
        closing = true;
        background.summon();
    }

    /** Halts the engine because the job is over. Needs no lock. */
    public void ended(String reason) {
        failed(new Halt.JobOver(reason));
    }

    /** What a call throws once the engine has halted. */
    public RuntimeException haltException(String call) {
        return halt.exception(call);
    }

    /** Throws if the engine has halted. */
    public void checkRunning(String call) {
        if (halt.cause != null) throw halt.exception(call);
    }

    /** Throws if the engine has halted and no call has said so. */
    public void checkHaltWasShown(String call) {
        if (!halt.shown) checkRunning(call);
    }

    public void enter() {
        if (lock.tryLock() || (isHalted() && lock.isHeldByThisThread())) return;
        lock.lock();
    }

    /** Makes sure that somebody attends to what is left behind, and lets go of the lock. */
    public void leave() {
        if (halt.cause != null) {
            leaveHalted();
            return;
        }
        try {
            if (waiters.count() > 0 || hasUnattendedWork()) handOver();
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.unlock();
        }
    }

    /** An error may have struck while a waiting thread had let go of the lock. */
    private void leaveHalted() {
        if (lock.isHeldByThisThread()) lock.unlock();
        background.summon();
        halt.awaitSeal(scheduler);
    }

    /** Sends a user's message at once if it is small and nothing is in its way, and otherwise returns false. */
    public boolean sendNow(Context context, int member, int tag, int label, Region region, long offset, long bytes) {
        if (bytes > Lane.WHOLE_BYTES || context.failure != null || observer != null || region.closeable()) return false;
        long key = Wire.key(context.channelAt(member), tag);
        return outbound.sendNow(peer(context.rankOf(member)), key, label, region, offset, (int) bytes);
    }

    public void start(Send send) {
        try {
            if (!send.collective) starting(send);
            outbound.start(send);
        } catch (RuntimeException | Error e) {
            fail(e);
            throw e;
        }
    }

    public void start(Receive receive) {
        try {
            if (!receive.collective) starting(receive);
            inbound.start(receive);
        } catch (RuntimeException | Error e) {
            fail(e);
            throw e;
        }
    }

    /** Says that the caller will not wait for a transfer that it is about to start. */
    public void detach(Transfer transfer) {
        if (transfer.region.confined()) transfer.owner = Thread.currentThread();
        detach(transfer, transfer.bytes);
    }

    /** Says that the caller will not wait for an operation, of about this many bytes, that it is about to start. */
    public void detach(Operation operation, long bytes) {
        operation.detached = true;
        detachedOperations++;
        if (bytes >= HURRY_BYTES) background.hurry();
    }

    /** Has the background thread take over now, for a caller that is about to wait outside the library. */
    public void summonBackground() {
        background.summon();
    }

    /** Fails a transfer with {@code cause} if it is unmatched. For a send that may take a round trip. */
    public void withdraw(Transfer transfer, Failure cause) {
        if (transfer.isDone() || isHalted()) return;
        if (transfer instanceof Send send) outbound.withdraw(send, cause);
        else inbound.withdraw((Receive) transfer, cause);
    }

    /** Sends up to {@link #NOTICE_BYTES} to a member's {@link Context.Listener}. It needs no credit and no receive. */
    public void notify(Context context, int member, long word, Region payload, int bytes) {
        outbound.notice(Wire.NOTICE, context, member, word, payload, bytes);
    }

    /** A notice that a stalled rank keeps sending, and that is therefore no sign of progress. */
    public void query(Context context, int member, long word, Region payload, int bytes) {
        outbound.notice(Wire.QUERY, context, member, word, payload, bytes);
    }

    /** What became of a rank, or null if it is still there. */
    public @Nullable Failure departureOf(int rank) {
        Peer peer = peers[rank];
        return peer == null ? null : peer.departure;
    }

    /** Whether a rank is gone, but not known to be dead or to have left in peace. */
    public boolean isUnreachable(int rank) {
        Peer peer = peers[rank];
        return peer != null && peer.unreachable;
    }

    /** Says that this rank goes on without another, which may be alive. */
    public void giveUp(int rank) {
        departures.givenUp.set(rank);
    }

    /** The main lane's way to another rank's native memory, if it has one and the rank is still there. */
    public @Nullable RemoteMemory remoteMemoryOf(int rank) {
        Peer peer = peer(rank);
        return closing || peer.departure != null ? null : peer.main.remoteMemory();
    }

    /** Drives progress until the operation is done, the time is up, or the thread is interrupted and may be. */
    public void await(Operation operation, long timeoutNs, boolean interruptible) {
        if (operation.isDone()) return;
        if (!isHalted()) waiters.await(operation, timeoutNs, interruptible);
        if (isHalted()) checkRunning(operation.title());
    }

    /** Drives progress for some microseconds at most, or until the operation is done. */
    public void awaitBriefly(Operation operation) {
        waiters.awaitBriefly(operation);
    }

    /** Drives progress once, for a caller that does not wait. Returns whether there was anything to do. */
    public boolean poll() {
        runTimers(scheduler.nanoTime());
        if (waiters.count() == 0) watch.disarm();
        return progress(true) > 0;
    }

    /** Says that a poll or a timed wait has ended with its operation pending. */
    public void missed(Operation operation) {
        inspector.missed(operation);
    }

    /** Ends a probe that does not wait, and has found nothing. It fails if nothing can ever come. */
    public void withdrawPoll(Receive probe) {
        Failure obstacle =
                probe.context.hasDepartures() ? departures.obstacleToPolling(probe, scheduler.nanoTime()) : null;
        withdraw(probe, obstacle != null ? obstacle : Failure.CANCELLED);
        missed(probe);
    }

    /** After an empty {@link #poll()}: a caller that polls in a loop must not keep its peers from running. */
    public void giveWay() {
        if (!limits.crowded() && !scheduler.isVirtual()) return;
        lock.unlock();
        if (scheduler.isVirtual()) scheduler.park(VIRTUAL_POLL_NS);
        else scheduler.giveWay(0, 0);
        lock.lock();
    }

    /** Waits until a {@link #withdraw} has had its effect, or the transfer has been matched after all. */
    public void awaitWithdrawal(Transfer transfer) {
        if (!(transfer instanceof Send send) || send.isDone() || send.claimed) return;
        if (send.stage != Send.Stage.ANNOUNCED) return;
        if (send.withdrawal == null) send.withdrawal = new Withdrawal(send);
        await(send.withdrawal, Long.MAX_VALUE, false);
    }

    public void finish(Operation operation) {
        if (operation.failure() == null) successes++;
        if (operation.detached) {
            operation.detached = false;
            detachedOperations--;
        } else if (!(operation instanceof Transfer transfer && transfer.collective)) {
            callerCanGoOn = true;
        }
        operation.markDone();
    }

    public void finish(Operation operation, Failure cause) {
        operation.spoil(cause);
        finish(operation);
    }

    /** Has a task advance once, soon. */
    public void runOnce(Task task) {
        callerCanGoOn = true;
        agenda.runOnce(task);
    }

    /** Has a task advance in every pass. */
    public void keepPolling(Task task) {
        agenda.keepPolling(task);
    }

    public void stopPolling(Task task) {
        agenda.stopPolling(task);
    }

    public void after(long delayNs, Runnable action) {
        agenda.at(scheduler.nanoTime() + delayNs, action);
    }

    /** The launcher's word that a rank has died. Needs no lock. */
    public void died(int rank, String cause) {
        if (agenda.post(() -> departures.onDied(rank, cause))) wake();
    }

    /** The launcher's word that a rank is cut off. Needs no lock. */
    public void unreachable(int rank, String cause) {
        if (agenda.post(() -> departures.onUnreachable(peer(rank), cause))) wake();
    }

    /** The launcher's word that this rank is in a cycle of waits. Needs no lock. */
    public void breakCycle() {
        if (agenda.post(inspector::breakCycle)) wake();
    }

    /** The launcher's word that a rank has closed, with what its {@link #close} returned. Needs no lock. */
    public void closed(int rank, byte[] note) {
        if (agenda.post(() -> departures.onClosed(rank, note))) watch.wake(); // The news can wait for the next poll.
    }

    /**
     * The outcome of {@link #close}.
     *
     * @param note for the peers' {@link #closed}
     * @param loss which finished sends were dropped, or null
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Closed(byte[] note, @Nullable String loss) {
        public static final Closed ABRUPTLY = new Closed(new byte[0], null);
    }

    /** For a JVM that exits: waits for finished sends to leave, and returns which did not, or null. Takes the lock. */
    public @Nullable String flush(long timeoutNs) {
        if (!lock.tryLock(EXIT_LOCK_NS)) return null; // A reduction's operator has called System.exit.
        try {
            if (closing) return null;
            var delivery = new Delivery(this);
            keepPolling(delivery);
            waiters.await(delivery, timeoutNs, false);
            stopPolling(delivery);
            return closing ? null : delivery.loss(timeoutNs);
        } finally {
            leave();
        }
    }

    /** Ends everything. Only the first call may be made. */
    public Closed close(long timeoutNs) {
        closing = true;
        try {
            if (isHalted()) return Closed.ABRUPTLY;
            var shutdown = new Shutdown(this);
            byte[] note = shutdown.run(timeoutNs);
            while (agenda.advanceTasks() > 0) {} // Collectives end when their transfers have.
            return new Closed(note, shutdown.delivery.loss(timeoutNs));
        } catch (Error e) {
            throw fail(e);
        } finally {
            release();
        }
    }

    private void release() {
        try {
            halt.report();
            if (isHalted()) seal();
        } finally {
            halt.sealed = true;
            background.stop();
            closeTransports();
            agenda.clear();
            pool.close();
        }
    }

    /** After a halt: shuts peers and devices out of this rank's memory, and then ends all waits. */
    void seal() {
        for (int other = 0; other < peers.length && !halt.sealed; other++) {
            if (peers[other] != null) poller.disconnect(other);
        }
        halt.sealed = true;
        waiters.wakeAll();
        inspector.failFutures(halt.failure());
    }

    long nanoTime() {
        return scheduler.nanoTime();
    }

    Peer peer(int rank) {
        Peer peer = peers[rank];
        return peer != null ? peer : meet(rank);
    }

    @Nullable
    HeldSends heldFor(int rank) {
        Peer peer = peers[rank];
        return peer == null ? null : peer.held;
    }

    private Peer meet(int other) {
        List<Route> routes = network.routes().get(other);
        if (other == rank) {
            var loopback = new LoopbackTransport(rank);
            poller.add(loopback);
            routes = List.of(new Route("self", loopback, 0, loopback.reach(rank).getFirst()));
        }
        var peer = new Peer(other, routes, limits);
        peers[other] = peer;
        return peer;
    }

    List<Peer> peersInContact() {
        List<Peer> all = new ArrayList<>();
        for (Peer peer : peers) {
            if (peer != null) all.add(peer);
        }
        return all;
    }

    /** Whether a transfer's memory is safe from its owner right now. */
    boolean mayTouch(Transfer transfer) {
        Thread owner = transfer.owner;
        return owner == null || owner.equals(Thread.currentThread()) || waiters.includes(owner);
    }

    /** One pass of the application over all work. Slow transports are polled only now and then, unless {@code all}. */
    int progress(boolean all) {
        applicationPasses++;
        return pass(all);
    }

    int progressInBackground() {
        return pass(true);
    }

    private int pass(boolean all) {
        if (transportsClosed || halt.cause != null) return 0;
        try {
            int work = poller.poll(all);
            if (outbound.hasWork()) work += outbound.pump();
            return work + agenda.advance();
        } catch (RuntimeException | Error e) {
            if (halt.cause == null) halt.cause = e;
            closing = true;
            throw e;
        }
    }

    int pollTransports() {
        return poller.poll(true);
    }

    /** Runs an action once the transport's poll that is under way has returned. */
    void afterPoll(Runnable action) {
        agenda.post(action);
    }

    void runTimers(long nowNs) {
        if (!transportsClosed && !isHalted()) agenda.runTimers(nowNs);
    }

    boolean hasUnattendedWork() {
        return detachedOperations > 0 || hasOwnWork();
    }

    /** Whether there is work that no arriving frame would bring up. */
    private boolean hasOwnWork() {
        return outbound.hasWork() || agenda.hasWork() || poller.needsPoll();
    }

    private void handOver() {
        if (waiters.pollers() > 0) return;
        if (watch.isArmed()) {
            if (hasOwnWork()) watch.wake();
        } else if (waiters.count() > 0) {
            waiters.wakeOne();
        } else if (!transportsClosed) {
            background.alert();
        }
    }

    void wake() {
        if (!watch.wake()) background.summon();
    }

    void disconnect(Peer peer) {
        poller.disconnect(peer.rank);
    }

    boolean transportsDrained() {
        return poller.drained();
    }

    public boolean transportsClosed() {
        return transportsClosed;
    }

    void closeTransports() {
        watch.disarm();
        transportsClosed = true;
        poller.close();
    }
}
