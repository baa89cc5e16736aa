package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sender is that of RFC 6298, section 5.5, with Linux's first pause of 200 ms and its limit of 120 s. */
class SilenceTest {
    private static final long NEVER = Long.MAX_VALUE;

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 13, 26, 30, 52, 300})
    void noShorterPartitionCutsAHostOffAndALastingOneDoes(int timeoutSeconds) {
        long timeoutMs = 1000L * timeoutSeconds;
        for (long partitionMs = 0; partitionMs < timeoutMs; partitionMs += 250) {
            assertThat(cutOffAtMs(timeoutMs, partitionMs))
                    .as("%d ms", partitionMs)
                    .isEqualTo(NEVER);
        }
        assertThat(cutOffAtMs(timeoutMs, NEVER)).isBetween(timeoutMs, 2 * timeoutMs + 6_000);
    }

    @Test
    void anAnswerStartsTheCountAfresh() {
        var silence = new Silence(Duration.ofSeconds(5));
        for (long second = 0; second < 100; second++) {
            assertThat(silence.isCutOff(1 + (int) (second % 5), second * 1_000_000_000))
                    .isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {100, 1_000, 5_500, 30_000, 31_000, 600_000, 86_400_000})
    void keepAlivesSpanTheTimeOutWithinLinuxsLimits(long timeoutMs) {
        var keepAlive = Silence.KeepAlive.of(Duration.ofMillis(timeoutMs));
        assertThat(1000L * (keepAlive.probes() - 1) * keepAlive.intervalSeconds())
                .isGreaterThan(timeoutMs);
        assertThat(keepAlive.probes()).isBetween(1, 127);
        assertThat(keepAlive.idleSeconds()).isBetween(1, 32767);
        assertThat(keepAlive.intervalSeconds()).isBetween(1, 32767);
    }

    private static long cutOffAtMs(long timeoutMs, long partitionMs) {
        var silence = new Silence(Duration.ofMillis(timeoutMs));
        int unanswered = 0;
        long pauseMs = 200;
        long nextMs = pauseMs;
        for (long nowMs = 0; nowMs < 1_000_000; nowMs += 1000) {
            for (; nextMs <= nowMs; nextMs += pauseMs) {
                if (nextMs >= partitionMs) return NEVER;
                unanswered++;
                pauseMs = Math.min(2 * pauseMs, 120_000);
            }
            if (silence.isCutOff(unanswered, nowMs * 1_000_000)) return nowMs;
        }
        return NEVER;
    }
}
