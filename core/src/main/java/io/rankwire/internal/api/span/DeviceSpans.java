package io.rankwire.internal.api.span;

import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.collective.exec.Collectives;
import io.rankwire.internal.collective.exec.HostCopies;
import io.rankwire.internal.collective.exec.Invocation;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.memory.DeviceRegion;
import java.util.function.Consumer;

/** Makes spans of device memory, and has copies on the host stand in for them. */
public final class DeviceSpans {
    private DeviceSpans() {}

    public static Span of(DeviceRegion region, DataType type, long count) {
        return new RegionSpan(region, 0, count, type, false);
    }

    /** The span itself, or a copy of it if it is on a device. That waits, so the caller must hold no lock. */
    public static RegionSpan onHost(RegionSpan span) {
        if (span.region.device == null) return span;
        RegionSpan copy = roomFor(span);
        span.copyTo(copy);
        return copy;
    }

    /** Has a blocking call fill host memory, and copies that to a span. */
    public static void fill(RegionSpan span, Consumer<RegionSpan> call) {
        RegionSpan copy = roomFor(span);
        call.accept(copy);
        copy.copyTo(span);
    }

    /** For a collective with a span on a device, which is prepared and about to start. */
    public static void substitute(Collectives collectives, Invocation call, RegionSpan input, RegionSpan output) {
        RegionSpan read = call.call.collective == Collective.BCAST ? output : input;
        call.copies = new HostCopies(collectives, call, operand(read), operand(output), read.bytesInto(output));
    }

    private static HostCopies.Operand operand(RegionSpan span) {
        return new HostCopies.Operand(span.region, span.offset, span.bytes());
    }

    private static RegionSpan roomFor(RegionSpan span) {
        if (span.bytes() > Integer.MAX_VALUE / 2) return Spans.allocate(span.type(), span.count);
        return (RegionSpan) Span.of(new byte[(int) span.bytes()]).as(span.type());
    }
}
