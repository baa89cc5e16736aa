package io.rankwire.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RankCacheTest {
    private final RankCache both = new RankCache(Optional.of(Path.of("narrow")), Optional.of(Path.of("wide")));

    @Test
    void commonOptionsKeepIt() {
        List<String> options =
                List.of("-Xmx1g", "-Da=b c", "-XX:+UseG1GC", "-Xlog:gc", "--enable-preview", "-XX:+AlwaysPreTouch");
        assertThat(both.withOptions(options, "-ea", false, () -> 1L << 40))
                .contains("-XX:AOTCache=narrow")
                .containsAll(options);
    }

    @Test
    void optionsThatAJvmWouldRefuseItForAreLeftAlone() {
        List<String> options =
                List.of("--add-opens=java.base/java.nio=ALL-UNNAMED", "--add-modules=jdk.incubator.vector");
        assertThat(both.withOptions(options, "", false, () -> 1)).isEqualTo(options);
        assertThat(both.withOptions(List.of(), "-XX:+UseZGC", false, () -> 1)).isEmpty();
    }

    @Test
    void theLibraryIsHeldBackOnlyWhereThereIsAQuickCompiler() {
        assertThat(both.withOptions(List.of(), "", true, () -> 1)).doesNotContain("-XX:-AOTReplayTraining");
        for (String option : List.of("-XX:-TieredCompilation", "-XX:CompilationMode=high-only"))
            assertThat(both.withOptions(List.of(option), "", true, () -> 1)).contains("-XX:-AOTReplayTraining");
    }

    @Test
    void aLargeHeapTakesTheOther() {
        assertThat(both.withOptions(List.of("-Xmx1g", "-Xmx40G"), "", false, () -> 1))
                .contains("-XX:AOTCache=wide");
        assertThat(both.withOptions(List.of(), "", false, () -> 64L << 30))
                .contains("-XX:AOTCache=wide", "-XX:-UseCompressedOops");
        assertThat(new RankCache(both.narrow(), Optional.empty()).withOptions(List.of("-Xmx40g"), "", false, () -> 1))
                .containsExactly("-Xmx40g");
    }
}
