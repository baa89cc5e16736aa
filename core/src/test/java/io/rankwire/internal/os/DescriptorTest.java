package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class DescriptorTest {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;

    /** The kernel reports a reset only once, and the end of the stream after that. */
    @Test
    void aResetIsReportedAsOne() throws IOException {
        MemorySegment ends = Arena.ofAuto().allocate(JAVA_INT, 2);
        assertThat(Libc.attempt(Libc.function("socketpair"), AF_UNIX, SOCK_STREAM, 0, ends.address(), 0, 0))
                .isZero();
        var near = new Descriptor(ends.getAtIndex(JAVA_INT, 0));
        try {
            near.output().write(7);
            Libc.callInt(Libc.function("close"), ends.getAtIndex(JAVA_INT, 1), 0, 0);
            assertThatIOException().isThrownBy(() -> near.input().read()).withMessageEndingWith("(errno 104)");
        } finally {
            Libc.callInt(Libc.function("close"), near.number(), 0, 0);
        }
    }
}
