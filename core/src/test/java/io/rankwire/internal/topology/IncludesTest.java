package io.rankwire.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncludesTest {
    @TempDir
    Path folder;

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static Topology read(String file) {
        return TopologyFile.parse(file, Includes.expand(file));
    }

    private static void refused(String file, String... parts) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(file)).withMessageContainingAll(parts);
    }

    @Test
    void followsRelativeAndAbsoluteNames() throws IOException {
        String inner = write("rack 2.conf", "SwitchName=b Nodes=n2");
        write("racks.conf", "SwitchName=a Nodes=n1\r\ninclude\t\"" + inner + "\" # more\r\n");
        Topology topology = read(write("top.conf", "Include racks.conf\nSwitchName=top Switches=a,b\n"));
        assertThat(topology.leafOf("n1").name).isEqualTo("a");
        assertThat(topology.leafOf("n2").name).isEqualTo("b");
    }

    @Test
    void anErrorNamesTheFileThatHasIt() throws IOException {
        write("bad.conf", "\n\nSwitchName=a");
        write("good.conf", "\n\nSwitchName=a Nodes=n1");
        refused(write("top.conf", "Include bad.conf"), "bad.conf:3: switch a");
        refused(
                write("top.conf", "Include good.conf\nSwitchName=a Nodes=n2"),
                "top.conf:2: a is",
                "line 3 of",
                "good.conf");
        refused(write("top.conf", "\nInclude gone.conf"), "top.conf:2: Include: cannot read", "gone.conf");
        refused(write("top.conf", "Include top.conf"), "include each other");
    }

    @Test
    void otherFormatsAreNamed() throws IOException {
        refused(
                Files.writeString(folder.resolve("wide"), "SwitchName=a Nodes=n1", UTF_16)
                        .toString(),
                "wide:1",
                "UTF-16");
        refused(write("topology.yaml", "- topology: t"), "is YAML", "start the job with jrun");
    }
}
