package io.rankwire.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rankwire.internal.topology.TopologyFile;
import io.rankwire.internal.topology.TopologyTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyYamlTest {
    private static final String SITE = """
            ---
            - topology: racks
              block:
                block_sizes: [2]
                blocks:
                  - {block: b1, nodes: [007, n2]}
            - topology: fabric  # The usual one.
              cluster_default: true
              tree:
                switches:
                  - switch: top
                    children: s[1-2]
                  - switch: s1
                    nodes: n[01-02]
                  - switch: s2
                    nodes: "n03, login"
            - topology: plain
              flat: true
            """;

    @TempDir
    Path folder;

    private String write(String text) throws IOException {
        return Files.writeString(folder.resolve("topology.yaml"), text).toString();
    }

    private static String tree(String given) {
        return TopologyTree.of(
                TopologyFile.parse("f", TopologyYaml.translate(given).orElseThrow()));
    }

    @Test
    void takesTheClustersDefaultOrTheOneThatIsNamed() throws IOException {
        String file = write("\uFEFF" + SITE.replace("\n", "\r\n"));
        assertThat(tree(file)).isEqualTo("""
                network
                `- switch top
                   |- switch s1
                   |  `- n01, n02
                   `- switch s2
                      `- n03, login
                """);
        assertThat(tree(file + "#racks")).contains("b1", "007, n2");
        assertThat(TopologyYaml.translate(file + "#plain")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s[1-2]                | s[1-3]      | 11: no SwitchName= line defines the switch s3
            nodes: n[01-02]       | node: n1    | 13: expected one of [children, nodes, switch], not 'node'
            cluster_default: true | x: y        | 2: none of [racks, fabric, plain] is the cluster_default
            n[01-02]              | a Nodes=b   | 14: 'a Nodes=b' is not a name
            n[01-02]              | a: b        | 14: mapping values
            """)
    void reportsFaultsWithFileAndLine(String right, String wrong, String message) throws IOException {
        String file = write(SITE.replace(right, wrong));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TopologyYaml.translate(file))
                .withMessageStartingWith(file + ":" + message);
    }
}
