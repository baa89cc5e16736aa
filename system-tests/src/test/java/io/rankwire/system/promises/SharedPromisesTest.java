package io.rankwire.system.promises;

import io.rankwire.system.harness.Command;
import org.junit.jupiter.api.Tag;

/** The library's promises with all ranks of a host in one JVM. */
@Tag("testbed") // For its time.
class SharedPromisesTest extends Promises {
    @Override
    Command jrun(String... options) {
        return Command.jrun("--ranks-per-jvm", "host").args(options);
    }
}
