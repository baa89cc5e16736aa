package io.rankwire.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JvmFlagsTest {
    @Test
    void sharesTheMachine() {
        assertThat(JvmFlags.defaults("", 4, 1, false))
                .contains("-XX:MaxRAMPercentage=15.0000", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1");
        assertThat(JvmFlags.defaults("", 4, 2, false)).contains("-XX:+UseParallelGC");
    }

    @Test
    void leavesTheUsersChoicesAlone() {
        assertThat(JvmFlags.defaults("-Xmx1g -XX:+UseZGC -XX:ActiveProcessorCount=9", 4, 1, false))
                .noneMatch(flag -> flag.matches(".*(RAM|GC|Processor).*"));
    }
}
