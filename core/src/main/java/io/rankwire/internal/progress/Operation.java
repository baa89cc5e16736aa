package io.rankwire.internal.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a caller can wait for. Once {@link #isDone()} is true, its results may be read without the lock. */
public abstract class Operation {
    private static final VarHandle DONE;

    static {
        try {
            DONE = MethodHandles.lookup().findVarHandle(Operation.class, "done", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** What needs no waiting. */
    public static final Operation FINISHED = new Finished();

    private static final class Finished extends Operation {
        Finished() {
            markDone();
        }

        @Override
        public String describe() {
            return "nothing";
        }
    }

    /** Stands in for one that is under way but has no object so far. It never ends, so nothing may wait for it. */
    public static final Operation UNMADE = new Unmade();

    private static final class Unmade extends Operation {
        @Override
        public String describe() {
            return "a pending operation";
        }
    }

    /** Hears that an operation is done, under the lock, perhaps in the middle of a transport's poll. */
    public interface Listener {
        void onDone(Operation operation);
    }

    /** Written through DONE, which needs no fence, and read directly, which is quicker until compiled. */
    private volatile boolean done;

    private @Nullable Failure failure;
    private @Nullable Listener listener;
    private @Nullable List<Listener> moreListeners;

    /** Whether its caller left it to the engine, which counts such operations. */
    boolean detached;

    /** Any thread may ask. */
    public final boolean isDone() {
        return done;
    }

    public final @Nullable Failure failure() {
        return failure;
    }

    /** What a waiting thread is doing, such as {@code recv on world from rank 3, tag 7}. */
    public abstract String describe();

    /** The part of {@link #describe()} that ranks in the same call have in common. */
    public String title() {
        return describe();
    }

    /** Adds whatever could end it, while it is pending. */
    public void addAwaited(Awaited awaited) {
        awaited.anything();
    }

    /** Whether it waits for a single rank, which {@link #addAwaited} names as soon as that is known, and ever after. */
    protected boolean awaitsOneRank() {
        return false;
    }

    /** Whether it is a step of another operation, so that no thread waits for its own end. */
    protected boolean isStep() {
        return false;
    }

    /** Whether its caller left it to the engine. */
    public final boolean isDetached() {
        return detached;
    }

    /** Whether an {@link Observer} should record it as a collective, and not as a message. */
    public boolean isCollective() {
        return false;
    }

    /** What an {@link Observer} should record of it once it is done, if anything. */
    public Observer.@Nullable Facts facts() {
        return null;
    }

    public final void addListener(Listener added) {
        if (listener == null) {
            listener = added;
        } else {
            if (moreListeners == null) moreListeners = new ArrayList<>(2);
            moreListeners.add(added);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    public final void removeListener(Listener removed) {
        if (listener == removed) listener = null;
        else if (moreListeners != null) moreListeners.remove(removed);
    }

    /** Makes a finished operation pending again, for reuse. */
    protected final void reopen() {
        DONE.set(this, false);
        if (failure != null) failure = null;
    }

    /** Notes a failure without ending the operation. The first one stands. */
    protected final void noteFailure(Failure cause) {
        if (failure == null) failure = cause;
    }

    final void markDone() {
        DONE.setRelease(this, true);
        Listener first = listener;
        if (first != null) {
            listener = null;
            first.onDone(this);
        }
        List<Listener> rest = moreListeners;
        if (rest != null) {
            moreListeners = null;
            for (Listener other : rest) other.onDone(this);
        }
    }
}
