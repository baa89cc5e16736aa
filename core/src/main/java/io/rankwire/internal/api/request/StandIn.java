package io.rankwire.internal.api.request;

import io.rankwire.DataType;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.api.span.Spans;
import io.rankwire.internal.collective.exec.Invocation;
import io.rankwire.internal.memory.Region;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Copies of an asynchronous collective's confined memory. The owner could free the original at any time once it has
 * left the library, while other ranks depend on this one to go on.
 */
final class StandIn {
    private final RegionSpan input;
    private final RegionSpan output;

    /** The copy that holds the output, and where in it. */
    private @Nullable Region outputCopy;

    private long outputCopyOffset;

    private StandIn(RegionSpan input, RegionSpan output) {
        this.input = input;
        this.output = output;
    }

    /** Points the call at copies of whichever spans are confined. Returns null if neither is. */
    static @Nullable StandIn substitute(Invocation call, RegionSpan input, RegionSpan output) {
        if (!input.region.confined() && !output.region.confined()) return null;
        var standIn = new StandIn(input, output);
        if (input.overlaps(output)) {
            RegionSpan whole = input.bytes() > output.bytes() ? input : output;
            Region copy = copyOf(whole);
            standIn.readFrom(call, copy, input.bytesInto(whole));
            standIn.writeTo(call, copy, output.bytesInto(whole));
        } else {
            if (input.region.confined()) standIn.readFrom(call, copyOf(input), 0);
            if (output.region.confined()) standIn.writeTo(call, copyOf(output), 0);
        }
        return standIn;
    }

    /** Returns whether the original memory still exists. */
    boolean copyBack() {
        if (outputCopy != null) {
            try {
                output.region.copyFrom(output.offset, outputCopy.address() + outputCopyOffset, output.bytes());
            } finally {
                Reference.reachabilityFence(outputCopy);
            }
        }
        return input.region.alive() && output.region.alive();
    }

    private void readFrom(Invocation call, Region copy, long offset) {
        call.input = copy;
        call.inputOffset = offset;
    }

    private void writeTo(Invocation call, Region copy, long offset) {
        call.output = copy;
        call.outputOffset = offset;
        outputCopy = copy;
        outputCopyOffset = offset;
    }

    private static Region copyOf(RegionSpan span) {
        Region copy = Spans.allocate(DataType.BYTE, span.bytes()).region;
        span.region.copyTo(span.offset, copy.address(), span.bytes());
        return copy;
    }
}
