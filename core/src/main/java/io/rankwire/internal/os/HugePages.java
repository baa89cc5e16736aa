package io.rankwire.internal.os;

import java.lang.foreign.MemorySegment;

/** Linux's transparent huge pages, which make a copy by the kernel or a device cheaper to set up. */
public final class HugePages {
    public static final long BYTES = 2 << 20;

    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_COLLAPSE = 25;

    private HugePages() {}

    /** Asks for huge pages under an aligned segment. A kernel that declines leaves it as it was. */
    public static void request(MemorySegment segment) {

        Libc.callIfPresent("madvise", segment.address(), segment.byteSize(), MADV_HUGEPAGE);
        Libc.callIfPresent("madvise", segment.address(), segment.byteSize(), MADV_COLLAPSE);
    }
}
