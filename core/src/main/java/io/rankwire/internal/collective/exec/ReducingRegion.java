package io.rankwire.internal.collective.exec;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.protocol.match.Transfer;
import org.jspecify.annotations.Nullable;

/** The target of a receive that combines each piece with an operand, straight out of the transport's buffer. */
final class ReducingRegion extends Region {
    private final RawRegion incoming = new RawRegion();
    private @Nullable Invocation invocation;
    private Region target = Transfer.NO_MEMORY;
    private long targetOffset;
    private Region operand = Transfer.NO_MEMORY;
    private long operandOffset;
    private boolean incomingIsLeft;

    /** What a user's operation threw. It must not unwind the transport. */
    @Nullable
    Throwable thrown;

    void set(
            Invocation invocation, Region target, long targetOffset, Region operand, long operandOffset, boolean left) {
        this.invocation = invocation;
        this.target = target;
        this.targetOffset = targetOffset;
        this.operand = operand;
        this.operandOffset = operandOffset;
        this.incomingIsLeft = left;
    }

    void clear() {
        invocation = null;
        target = Transfer.NO_MEMORY;
        operand = Transfer.NO_MEMORY;
        thrown = null;
    }

    @Override
    public void copyFrom(long offset, long address, long bytes) {
        Invocation call = invocation;
        if (call == null || thrown != null) return;
        incoming.at(address);
        try {
            if (incomingIsLeft) {
                call.combine(target, targetOffset + offset, incoming, 0, operand, operandOffset + offset, bytes);
            } else {
                call.combine(target, targetOffset + offset, operand, operandOffset + offset, incoming, 0, bytes);
            }
        } catch (Throwable e) {
            thrown = e;
        }
    }

    @Override
    public void copyTo(long offset, long address, long bytes) {
        target.copyTo(targetOffset + offset, address, bytes);
    }
}
