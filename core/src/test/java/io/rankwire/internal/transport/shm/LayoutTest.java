package io.rankwire.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.transport.Staging;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void aFileThatIsReservedWholeFitsAContainersDevShm() {
        for (int ranks = 2; ranks <= 16; ranks++)
            assertThat(new Layout(ranks, true, new Staging(64 << 20)).bytes()).isLessThanOrEqualTo(48 << 20);
    }

    @Test
    void otherwiseThirtyCommunicatorsTakeGroupStepsOnAnyHost() {
        for (int ranks : new int[] {2, 16, 512})
            assertThat(new Layout(ranks, false, Staging.USUAL).controlBlocks).isEqualTo(30);
    }
}
