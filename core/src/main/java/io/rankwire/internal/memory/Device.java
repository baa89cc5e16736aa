package io.rankwire.internal.memory;

import org.jspecify.annotations.Nullable;

/**
 * The way to an accelerator's memory, which the processor must not touch. Bytes go to and from it in <em>flows</em>, which
 * never wait and never throw. A flow follows the work that the device had been given when the flow was opened.
 *
 * <p>Two are equal if their regions can be parts of one flow.
 */
public interface Device {
    /** What a flow copies at a time: some 20 µs on PCIe 4, which is several times a copy's overhead, and 1/128 of 64 MiB. */
    int CHUNK_BYTES = 512 << 10;

    /** How far a flow's source may run ahead of its target. No eager message is longer. */
    long WINDOW_BYTES = 4 << 20;

    /** Nothing tells of a copy's end, so a thread that waits for one sleeps no longer than this. */
    long POLL_NS = 50_000;

    /** {@code region} is one of this device's, or made of such. */
    Reader read(Region region, long offset, long bytes);

    Writer write(Region region, long offset);

    /** A range on its way, as a region whose offsets count from the range's start. For one thread at a time. */
    abstract class Flow extends Region {
        /** Why it goes no further, if so. */
        public abstract @Nullable RuntimeException failure();

        /** Ends it. If it is cut short, this waits for the few copies under way, so that none outlasts its call. */
        public abstract void close();
    }

    /** From the device, in order. */
    abstract class Reader extends Flow {
        /**
         * Lets go of the bytes before {@code position}, and has those before {@code end} brought. Returns how many of them
         * {@link #copyTo} can give now.
         */
        public abstract long fetch(long position, long end);

        @Override
        public final void copyFrom(long offset, long address, long bytes) {
            throw new UnsupportedOperationException();
        }
    }

    /** To the device. {@link #copyFrom} takes each byte once, in any order, and always has room. */
    abstract class Writer extends Flow {
        /** Says how long the range is, before its first byte. */
        public abstract void expect(long bytes);

        /** Moves on what it has taken, and returns how many bytes have reached the device in all. */
        public abstract long store();

        @Override
        public final void copyTo(long offset, long address, long bytes) {
            throw new UnsupportedOperationException();
        }
    }
}
