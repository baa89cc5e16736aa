package io.rankwire;

import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.CompositeRegion;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.DeviceRegion;
import io.rankwire.internal.memory.Region;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** A device whose memory is arrays, and whose downloads are slower than any transport. */
public final class SlowDevice implements Device {
    private static final long CHUNK_NS = 400_000;

    /** A download keeps back its last chunk until this holds. */
    volatile BooleanSupplier mayEnd = () -> true;

    /** Once it is set, all flows fail. */
    volatile RuntimeException fault;

    final AtomicLong bytesWritten = new AtomicLong();
    final AtomicInteger openFlows = new AtomicInteger();
    private final AtomicLong positions = new AtomicLong(1L << 60);

    private final class Memory extends DeviceRegion {
        final ArrayRegion array;

        Memory(int[] ints) {
            super(SlowDevice.this, positions.addAndGet(1L << 40));
            array = new ArrayRegion(ints, Integer.BYTES);
        }
    }

    public Span spanOf(int[] ints) {
        return DeviceSpans.of(new Memory(ints), DataType.INT, ints.length);
    }

    @Override
    public Reader read(Region region, long start, long bytes) {
        openFlows.incrementAndGet();
        return new Reader() {
            private long landed;
            private long landedNs = System.nanoTime();

            @Override
            public long fetch(long position, long end) {
                long next = Math.min(bytes, landed + CHUNK_BYTES);
                if (System.nanoTime() - landedNs > CHUNK_NS && (next < bytes || mayEnd.getAsBoolean())) {
                    landed = next;
                    landedNs = System.nanoTime();
                }
                return fault != null ? 0 : Math.min(end, landed) - position;
            }

            @Override
            public void copyTo(long offset, long address, long length) {
                copy(region, start + offset, address, length, false);
            }

            @Override
            public RuntimeException failure() {
                return fault;
            }

            @Override
            public void close() {
                openFlows.decrementAndGet();
            }
        };
    }

    @Override
    public Writer write(Region region, long start) {
        openFlows.incrementAndGet();
        return new Writer() {
            private long stored;

            @Override
            public void expect(long bytes) {}

            @Override
            public void copyFrom(long offset, long address, long length) {
                copy(region, start + offset, address, length, true);
                stored += length;
                bytesWritten.addAndGet(length);
            }

            @Override
            public long store() {
                return stored;
            }

            @Override
            public RuntimeException failure() {
                return fault;
            }

            @Override
            public void close() {
                openFlows.decrementAndGet();
            }
        };
    }

    private static void copy(Region region, long offset, long address, long bytes, boolean inwards) {
        var next = new AtomicLong(address);
        CompositeRegion.visit(region, offset, bytes, (part, at, length) -> {
            if (inwards) ((Memory) part).array.copyFrom(at, next.getAndAdd(length), length);
            else ((Memory) part).array.copyTo(at, next.getAndAdd(length), length);
        });
    }
}
