package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import org.junit.jupiter.api.Test;

class ShortageTest {
    @Test
    void aFailureIsNamedThoughTheJdkCanNoLongerMakeAStackTrace() {
        var failure = new OutOfMemoryError("Java heap space") {
            @Override
            public void printStackTrace(PrintWriter writer) {
                throw new NoClassDefFoundError("Could not initialize class java.lang.StackTraceElement$HashedModules");
            }
        };
        assertThat(Shortage.describe("In main: ", failure))
                .startsWith("In main: ")
                .endsWith(": Java heap space\n");
    }
}
