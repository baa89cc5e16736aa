package io.rankwire.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.launcher.LaunchException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    private static List<String> slots(List<Host> hosts) {
        return hosts.stream().map(host -> host.name() + "*" + host.slots()).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a:2\nb\n",
                "a:2\nb",
                "\uFEFFa:2\r\nb\r\n",
                "# hosts\n\n a slots=2 # big\n\tb\n",
                "a\nb\nA\n",
                "a\tSLOTS = 2\rb",
                "a: 2, b",
                "a max_slots=2\nb",
                "a\t2\tall.q@a\tUNDEFINED\r\nb 1 all.q@b"
            })
    void readsAFileHoweverItIsTyped(String text) {
        assertThat(slots(HostList.parseFile("hosts", text))).containsExactly("a*2", "b*1");
    }

    @Test
    void keepsDomainsApartAndExpandsRanges() {
        assertThat(slots(HostList.parse("n.x,n.y,me@n[08-10,3]:2,[fd00::1]:4,fd00::2")))
                .containsExactly(
                        "n.x*1", "n.y*1", "me@n08*2", "me@n09*2", "me@n10*2", "me@n3*2", "fd00::1*4", "fd00::2*1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b:0",
                "b:x",
                "b:2:3",
                "b 4",
                "b,4",
                "b:2 slots=3",
                "b slots=3 max_slots=2",
                "b[2-1]",
                "b[1",
                "-oOption",
                "b;c",
                "b port=0",
                "b user=-oOption",
                "me@b user=you",
                "b port=1, b port=2",
                "b[1-999999999]"
            })
    void anErrorNamesTheFileAndLine(String line) {
        assertThatThrownBy(() -> HostList.parseFile("hosts", "a\n" + line))
                .isInstanceOf(LaunchException.class)
                .hasMessageStartingWith("hosts:2: ");
    }

    @Property(seed = "1", tries = 2000)
    void damageGivesSafeNamesOrAnErrorWithItsLine(
            @ForAll @IntRange(max = 50) int at,
            @ForAll
                    @StringLength(max = 4)
                    @Chars({'[', ']', ':', ',', '-', '=', ' ', '\n', '#', '9', '@', '$', '\0', 'é'})
                    String damage) {
        String text = new StringBuilder("n[1-3]:2\nme@b.c slots=4 max_slots=8\n[fd00::1]:2 # last\n")
                .replace(at, at + 1, damage)
                .toString();
        try {
            assertThat(HostList.parseFile("hosts", text))
                    .allMatch(host -> host.slots() > 0 && host.name().matches("[\\w:][\\w.:@%-]*"));
        } catch (LaunchException e) {
            assertThat(e).hasMessageMatching("(?s)hosts:\\d+: .+");
        }
    }

    @Test
    void readsOtherLaunchersNamesAndKeys() {
        List<Host> hosts = HostList.parseFile("hosts", """
                alpha PORT=2201 user=sam cpu=3
                sam@[2001:db8::3]:2
                sam@corp.example@beta
                0017 slots=2
                101,102
                """);
        assertThat(slots(hosts))
                .containsExactly(
                        "sam@alpha*3", "sam@2001:db8::3*2", "sam@corp.example@beta*1", "0017*2", "101*1", "102*1");
        assertThat(hosts.getFirst().port()).isEqualTo(2201);
        assertThat(hosts.get(2).nameWithoutUser()).isEqualTo("beta");
    }
}
