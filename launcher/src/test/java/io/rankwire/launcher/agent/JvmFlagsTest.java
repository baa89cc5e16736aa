package io.rankwire.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JvmFlagsTest {
    @Test
    void sharesTheMachine() {
        assertThat(JvmFlags.defaults("", 4, 1, false))
                .contains("-XX:MaxRAMPercentage=15.0000", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1");
        assertThat(JvmFlags.defaults("", 4, 2, false)).contains("-XX:+UseParallelGC");
    }

    @Test
    void usesTheCacheOnlyWithOptionsThatSuitIt() {
        assertThat(JvmFlags.cache(Path.of("c"), "   ")).contains("-XX:AOTCache=c");
        assertThat(JvmFlags.cache(Path.of("c"), "-Xmx1g -Da=b c  ")).contains("-XX:AOTCache=c");
        assertThat(JvmFlags.cache(Path.of("c"), "-Xmx1g --add-modules=jdk.incubator.vector"))
                .isEmpty();
    }

    @Test
    void leavesTheUsersChoicesAlone() {
        assertThat(JvmFlags.defaults("-Xmx1g -XX:+UseZGC -XX:ActiveProcessorCount=9", 4, 1, false))
                .noneMatch(flag -> flag.matches(".*(RAM|GC|Processor).*"));
    }
}
