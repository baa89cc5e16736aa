package io.rankwire.internal.control.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PmiClientTest {
    private static final String OPENING = "cmd=response_to_init pmi_version=1 rc=0\ncmd=my_kvsname kvsname=kvs_1\n";
    private static final String VALUE = "cmd=get_result rc=0 msg=success value=68+\ncmd=get_result rc=0 value=69\n";

    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    private PmiClient client(byte[] replies) throws IOException {
        return new PmiClient(new ByteArrayInputStream(replies), sent, 0, 2);
    }

    @Example
    void joinsThePiecesOfAValue() throws IOException {
        assertThat(client((OPENING + VALUE).getBytes(ISO_8859_1)).get(1, "k")).isEqualTo("hi");
    }

    @Example
    void aProcessThatHasDialledIsToldItsPlace() throws IOException {
        String replies = "cmd=initack\ncmd=set size=5\ncmd=set rank=3\ncmd=set debug=0\n" + OPENING;
        PmiClient client = PmiClient.introduce(new ByteArrayInputStream(replies.getBytes(ISO_8859_1)), sent, 9);
        assertThat(sent.toString(ISO_8859_1)).startsWith("cmd=initack pmiid=9\n");
        assertThat(new int[] {client.rank(), client.size()}).containsExactly(3, 5);
    }

    @Example
    void everyCommandFitsSlurmsOneRead() throws IOException {
        client((OPENING + "cmd=put_result rc=0\n".repeat(8)).getBytes(ISO_8859_1))
                .put("k", "a b=c\n".repeat(300));
        assertThat(sent.toString(ISO_8859_1).lines()).hasSize(10).allMatch(line -> line.length() < 1024);
    }

    @Example
    void refusesFailuresAndEndlessLines() {
        assertThatThrownBy(() -> client("cmd=response_to_init rc=-1\n".getBytes(ISO_8859_1)))
                .hasMessageContaining("rc=-1");
        assertThatThrownBy(() -> client(new byte[100_000])).hasMessageContaining("longer than");
    }

    @Property(seed = "1", tries = 2000)
    void damagedRepliesRaiseOnlyProtocolErrors(
            @ForAll @IntRange(max = 999) int at, @ForAll byte damage, @ForAll boolean cut) {
        byte[] replies = (OPENING + VALUE).getBytes(ISO_8859_1);
        replies[at % replies.length] = damage;
        Throwable thrown = catchThrowable(() -> client(cut ? Arrays.copyOf(replies, at % replies.length) : replies)
                .get(1, "k"));
        if (cut || thrown != null) assertThat(thrown).isInstanceOf(ProtocolException.class);
    }
}
