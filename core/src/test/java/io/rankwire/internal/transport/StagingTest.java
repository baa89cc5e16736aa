package io.rankwire.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagingTest {
    /** Zen 3, Zen 4, Ice Lake and Sapphire Rapids, and what is no size. */
    @ParameterizedTest
    @CsvSource({
        "512K, 32, 2",
        "1024K, 32, 4",
        "1280K, 32, 4",
        "2048K, 64, 8",
        "'', 32, 4",
        "xK, 32, 4",
        "99999999K, 32, 4"
    })
    void sizesFollowTheCache(String size, int pieceKib, int lapMib) {
        Staging staging = Staging.of(size);
        assertThat(staging.pieceBytes()).isEqualTo(pieceKib << 10);
        assertThat(staging.lapBytes(2)).isEqualTo(lapMib << 20);
    }
}
