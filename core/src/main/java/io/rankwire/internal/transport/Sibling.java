package io.rankwire.internal.transport;

import io.rankwire.internal.memory.Region;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What a rank shows to the other ranks of its JVM, so that they can reach its arrays and native memory themselves.
 *
 * <p>A <em>visitor</em> touches that memory only between {@link #enter} and {@link #leave}, for a bounded piece of work,
 * and looks up what is on show after entering. So once the owner has withdrawn something and seen each visitor outside,
 * nobody touches it again. Ranks are numbered as in their {@link CommonMemory}.
 */
public final class Sibling {
    private static final int OUTSIDE = 0;
    private static final int INSIDE = 1;
    private static final int SHUT_OUT = 2;
    private static final long NAP_NS = 20_000;

    private final AtomicIntegerArray visitors;

    /** By control block: the operands of the communicator's running group step. */
    private final AtomicReferenceArray<@Nullable Object> steps =
            new AtomicReferenceArray<>(CommonMemory.CONTROL_BLOCKS);

    /** By key. Only the owner writes, and the frame that carries a key publishes its entry. */
    private volatile @Nullable Region[] exposed = new Region[0];

    private int[] freeKeys = {};
    private int freeCount;

    public Sibling(int ranks) {
        visitors = new AtomicIntegerArray(ranks);
    }

    /** Returns false if the visitor is shut out. */
    public boolean enter(int visitor) {
        return visitors.compareAndSet(visitor, OUTSIDE, INSIDE);
    }

    public void leave(int visitor) {
        visitors.setRelease(visitor, OUTSIDE);
    }

    /** For the owner. Waits until a visit that is under way has ended, and allows no other. */
    public void shutOut(int visitor) {
        while (visitors.compareAndExchange(visitor, OUTSIDE, SHUT_OUT) == INSIDE) LockSupport.parkNanos(NAP_NS);
    }

    public void shutOutAll() {
        for (int visitor = 0; visitor < visitors.length(); visitor++) shutOut(visitor);
    }

    /** For the owner. The chunk that it posts next publishes this. */
    public void show(int controlBlock, Object operands) {
        steps.setPlain(controlBlock, operands);
    }

    /** For a visitor that has entered. */
    public @Nullable Object shown(int controlBlock) {
        return steps.get(controlBlock);
    }

    /** For the owner, once all members have said that they are finished with the step. */
    public void hide(int controlBlock) {
        steps.setPlain(controlBlock, null);
    }

    /** For the owner, when a step ends before its time. Returns once nobody touches its operands any more. */
    public void withdraw(int controlBlock) {
        steps.set(controlBlock, null);
        for (int visitor = 0; visitor < visitors.length(); visitor++) {
            while (visitors.get(visitor) == INSIDE) LockSupport.parkNanos(NAP_NS);
        }
    }

    int expose(Region region) {
        if (freeCount == 0) {
            int known = exposed.length;
            freeKeys = new int[2 * known + 4];
            for (int key = known; key < freeKeys.length; key++) freeKeys[freeCount++] = key;
            exposed = Arrays.copyOf(exposed, freeKeys.length);
        }
        int key = freeKeys[--freeCount];
        exposed[key] = region;
        return key;
    }

    void deregister(int key) {
        exposed[key] = null;
        freeKeys[freeCount++] = key;
    }

    @Nullable
    Region exposed(int key) {
        return exposed[key];
    }
}
