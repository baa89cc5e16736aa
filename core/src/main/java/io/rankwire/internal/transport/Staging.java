package io.rankwire.internal.transport;

import io.rankwire.internal.os.Interfaces;

/**
 * The sizes in which data passes through a host's shared memory. They follow from a core's second-level cache, as the host's
 * first rank sees it, so that all its ranks have the same even if their cores differ.
 */
public record Staging(int cacheBytes) {
    /** For a system that does not say. */
    public static final Staging USUAL = new Staging(1 << 20);

    private static final int MAX_CACHE_KIB = 64 << 10;

    public static Staging ofThisHost() {
        return of(Interfaces.kernelFile("/sys/devices/system/cpu/cpu0/cache/index2/size"));
    }

    /** From the kernel's text, such as {@code 1280K}. Rounds to the nearest power of two. */
    static Staging of(String size) {
        try {
            int kib = size.endsWith("K") ? Integer.parseInt(size, 0, size.length() - 1, 10) : 0;
            return kib < 1 || kib > MAX_CACHE_KIB ? USUAL : new Staging(Integer.highestOneBit(kib + kib / 2) << 10);
        } catch (NumberFormatException e) {
            return USUAL;
        }
    }

    /**
     * A piece of a message. Each costs a trip of its header between the cores, and the reader starts only after the first. In
     * a ping-pong of 1 MiB with 512 KiB of cache, pieces of 16 KiB took up to half as long again, and of 64 KiB as long.
     */
    public int pieceBytes() {
        return Math.clamp(cacheBytes / 32, 32 << 10, 64 << 10);
    }

    /** A chunk of a group step whose members all run at once. Those in flight stay in the cache, with their operands. */
    public int chunkBytes() {
        return Math.clamp(cacheBytes / 16, 64 << 10, 128 << 10);
    }

    /**
     * How much memory a rank goes through before it writes a place again, within what a host of so many ranks can spare. Writing
     * a line that a reader's cache still holds is slow: with 1 MiB of it, 24 KiB took 4.2 µs through 512 KiB and 2.6 through 2 MiB.
     */
    public int lapBytes(int ranks) {
        int most = (ranks <= 2 ? 8 : ranks <= 4 ? 4 : ranks <= 8 ? 2 : 1) << 20;
        return Math.clamp(4L * cacheBytes, 1 << 20, most);
    }
}
