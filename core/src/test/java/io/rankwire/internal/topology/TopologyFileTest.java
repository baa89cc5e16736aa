package io.rankwire.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyFileTest {
    @Test
    void readsAFileAsSitesWriteIt() {
        String text = """
                # Two spines
                SWITCHNAME=top0\tswitches=Leaf[0-1] LinkSpeed=900

                SwitchName=top1\u00a0Switches=leaf0, leaf1
                  switchname = leaf0 Nodes=n[08-10,12],\\
                 login # the rest
                SwitchName=leaf1 Nodes=r[1-2]g[0-1],n08""".replace("\n", "\r\n");
        Topology topology = TopologyFile.parse("f", text);
        assertThat(TopologyTree.of(topology)).isEqualTo("""
                network
                `- switch top0
                   |- switch leaf0
                   |  `- n08, n09, n10, n12, login
                   `- switch leaf1
                      `- r1g0, r1g1, r2g0, r2g1
                """);
        assertThat(topology.leafOf("R2G1.example.org").name).isEqualTo("leaf1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> topology.leafOf("n11"))
                .withMessageStartingWith("f:7: host n11 is on no switch");
    }

    @Test
    void readsBlocks() {
        Topology topology =
                TopologyFile.parse("f", "BlockName=b1 Nodes=n[1-2]\nBlockName=b2 Nodes=n3\nBlockSizes=2,4\n");
        assertThat(topology.leafOf("n3").name).isEqualTo("b2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SwitchName=a Switches=b;SwitchName=b Switches=a | f:2: the switches form a cycle: a > b > a
            SwitchName=a Nodes=n1;SwitchName=t Switches=a,b | f:2: no SwitchName= line defines the switch b
            SwitchName=a Nodes=n1;;SwitchName=A Nodes=n2    | f:3: A is already defined on line 1
            SwitchName=a Node=n1                            | f:1: expected SwitchName=
            SwitchName=a                                    | f:1: switch a has neither
            Nodes=n1                                        | f:1: the line needs a SwitchName=
            SwitchName=a Nodes=n[1-4                        | f:1: the brackets
            SwitchName=a Nodes=n[4-1]                       | f:1: the range 4-1 runs backwards
            SwitchName=a Nodes=n[0-999999999]               | f:1: there are too many names
            ;                                               | f:1: the file names no host
            """)
    void reportsFaultsWithFileAndLine(String lines, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TopologyFile.parse("f", lines.replace(';', '\n')))
                .withMessageStartingWith(message);
    }

    @Test
    void refusesAnEndlessChainOfSwitches() {
        var text = new StringBuilder();
        for (int i = 0; i < 20_000; i++) text.append("SwitchName=s" + i + " Switches=s" + (i + 1) + "\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TopologyFile.parse("f", text + "SwitchName=s20000 Nodes=n"))
                .withMessageContaining("more than 16 tiers");
    }
}
