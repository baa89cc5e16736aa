package io.rankwire.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ExplainCommandTest {
    @Test
    void showsTheTopologyTheCandidatesAndTheWinner(@TempDir Path directory) throws IOException {
        String file = Files.writeString(directory.resolve("topology.conf"), "SwitchName=s0 Nodes=n[1-4]\n")
                .toString();
        assertThat(explain(
                        Settings.defaults(), "-n", "16", "--ranks-per-host", "4", "--bytes", "64M", "--topology", file))
                .contains("n2: ranks 4-7", "allReduce, 67108864 bytes", "it needs all ranks on one host")
                .containsPattern("\\* hierarchical +[0-9.]+ +1.00  chosen");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> explain(Settings.defaults(), "-n", "5", "--topology", file))
                .withMessageContaining("needs 5 hosts");
    }

    @Test
    void marksAForcedAlgorithm() {
        Settings settings = Settings.defaults().with(CollectiveSettings.ALGORITHM, "bcast=chain");
        assertThat(explain(settings, "-n", "4", "--collective", "BCAST")).containsPattern("\\* chain .* forced");
    }

    @Test
    void aWrongValueIsAWrongCommandLine() {
        assertThat(Jrun.execute(List.of("explain", "-n", "0"))).isEqualTo(2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> explain(Settings.defaults(), "-n", "2", "--bytes", "lots"))
                .withMessageStartingWith("--bytes lots");
    }

    private static String explain(Settings settings, String... args) {
        return CommandLine.populateCommand(new ExplainCommand(), args).report(settings);
    }
}
