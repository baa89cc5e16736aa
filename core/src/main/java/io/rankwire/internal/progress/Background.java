package io.rankwire.internal.progress;

/**
 * The thread that drives progress while the application is away computing.
 *
 * <p>While the application polls, this thread only dozes and checks that it still does: seldom if nothing is pending,
 * and often if something is. Once a whole doze passes without a poll it takes over, and then sleeps on the transports
 * like any waiter.
 */
@SuppressWarnings("NullAway.Init") // start() sets the thread.
final class Background {
    private static final long FIRST_DOZE_NS = 100_000;

    /** Each check takes a core from a rank for some 5 µs, so this costs a busy rank about a thousandth. */
    private static final long ALERT_DOZE_NS = 4_000_000;

    private static final long IDLE_DOZE_NS = 200_000_000;

    /** Staying alert for a while spares a program with frequent asynchronous calls a wake-up in each. */
    private static final int ALERT_DOZES = 32;

    /** How long it keeps polling after its last work. Any longer would take the core from the application. */
    private static final long LINGER_NS = 50_000;

    private final ProgressLoop loop;
    private final Watch watch;
    private final Waiters waiters;
    private final Halt halt;
    private final Runnable seal;
    private final EngineLock lock;
    private final Scheduler scheduler;
    private Thread thread;

    /** Under the lock: whether it will check soon without being told. */
    private boolean alert;

    private int calmDozes;
    private volatile boolean hurried;
    private volatile boolean summoned;
    private volatile boolean stopped;

    /** {@code seal} runs under the lock once the engine has halted. */
    Background(
            ProgressLoop loop,
            Watch watch,
            Waiters waiters,
            Halt halt,
            EngineLock lock,
            Scheduler scheduler,
            Runnable seal) {
        this.loop = loop;
        this.watch = watch;
        this.waiters = waiters;
        this.halt = halt;
        this.seal = seal;
        this.lock = lock;
        this.scheduler = scheduler;
    }

    void start(int rank) {
        thread = scheduler.startBackground("rankwire-progress-" + rank, this::run);
    }

    /** Under the lock: whether it will find work that is left behind without being told. */
    boolean looksSoon() {
        return alert && !watch.isArmed();
    }

    /** The application is leaving work behind. */
    void alert() {
        calmDozes = 0;
        if (!alert) hurry();
    }

    /** The application is leaving work behind whose delay would show. */
    void hurry() {
        alert = true;
        if (hurried) return;
        hurried = true;
        scheduler.unpark(thread);
    }

    /** Makes it take over now, unless a thread waits in the library. Any thread may call, without the lock. */
    void summon() {
        summoned = true;
        if (thread != null) scheduler.unpark(thread);
    }

    void stop() {
        stopped = true;
        summon();
    }

    private void run() {
        try {
            dozeAndServe();
        } catch (Throwable thrown) {
            halt.set(thrown);
        }
        if (lock.isHeldByThisThread()) lock.unlock();
        while (!stopped && !windDown()) scheduler.park(IDLE_DOZE_NS);
    }

    private void dozeAndServe() {
        long dozeNs = IDLE_DOZE_NS;
        long seen = -1;
        while (!stopped && !halt.isSet()) {
            Thread.interrupted(); // Or parking would not last.
            if (!HeapGauge.hasRoom()) {
                scheduler.park(IDLE_DOZE_NS);
                continue;
            }
            long startNs = scheduler.nanoTime();
            if (!summoned) scheduler.park(dozeNs);
            if (hurried && dozeNs > FIRST_DOZE_NS) {
                dozeNs = FIRST_DOZE_NS;
                seen = loop.applicationPasses; // A benign race: a stale value only brings the takeover forward.
                if (!summoned) continue;
            }
            hurried = false;
            boolean called = summoned;
            summoned = false;
            if (lock.tryLock()) {
                boolean away = loop.applicationPasses == seen && scheduler.nanoTime() - startNs >= dozeNs;
                if ((called || away) && !serve()) return;
                seen = loop.applicationPasses;
                if (loop.hasUnattendedWork()) alertQuietly();
                else if (++calmDozes > ALERT_DOZES) alert = false;
                dozeNs = alert ? Math.min(2 * dozeNs, ALERT_DOZE_NS) : IDLE_DOZE_NS;
                lock.unlock();
            } else {
                // The holder may leave work behind without a word, if it finds this thread alert.
                dozeNs = Math.min(2 * dozeNs, alert || called ? ALERT_DOZE_NS : IDLE_DOZE_NS);
                seen = -1;
            }
        }
    }

    /** Returns false if it must be tried again, as when the heap is still full. */
    private boolean windDown() {
        try {
            // A thread whose stack overflowed may never have let go of the lock, and then the cause must still be told.
            boolean locked = lock.tryLock(IDLE_DOZE_NS);
            try {
                if (locked) seal.run();
            } finally {
                if (locked) lock.unlock();
                halt.report();
            }
            return locked;
        } catch (Throwable again) {
            return false;
        }
    }

    private void alertQuietly() {
        alert = true;
        calmDozes = 0;
    }

    /** Drives the engine until the application does so again. Returns false, without the lock, if a halt has kept that. */
    private boolean serve() {
        long seen = loop.applicationPasses;
        long lastWorkNs = scheduler.nanoTime();
        while (!stopped && loop.applicationPasses == seen && waiters.count() == 0) {
            if (halt.isSet() || !HeapGauge.hasRoom()) break;
            alert = false; // So that an application which comes and goes says so.
            long nowNs = scheduler.nanoTime();
            loop.runTimers(nowNs);
            watch.disarm();
            boolean worked = loop.pass(true) > 0;
            if (worked) lastWorkNs = nowNs;
            boolean linger = !scheduler.isVirtual() && nowNs - lastWorkNs < LINGER_NS && loop.hasUnattendedWork();
            long sleepNs = worked || linger ? 0 : watch.arm(thread);
            lock.unlock();
            Thread.interrupted();
            if (sleepNs > 0) scheduler.park(sleepNs);
            else if (linger && !worked && !scheduler.giveWay(0, 0)) scheduler.park(LINGER_NS);
            summoned = false;
            hurried = false;
            while (!lock.tryLock(IDLE_DOZE_NS)) {
                if (halt.isSet()) return false;
            }
        }
        watch.disarmFor(thread);
        return true;
    }
}
