package io.rankwire.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void aFileThatIsReservedWholeFitsAContainersDevShm() {
        for (int ranks = 2; ranks <= 16; ranks++)
            assertThat(new Layout(ranks, true).bytes()).isLessThanOrEqualTo(48 << 20);
    }

    @Test
    void otherwiseThirtyCommunicatorsTakeGroupStepsOnAnyHost() {
        for (int ranks : new int[] {2, 16, 512})
            assertThat(new Layout(ranks, false).controlBlocks).isEqualTo(30);
    }
}
