package io.rankwire.simulator.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.VerbsContract;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkRequest.Opcode;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import org.junit.jupiter.api.Test;

class SimVerbsTest extends VerbsContract {
    private final Subnet subnet = new Subnet(new Fabric(FabricSpec.parse("crossbar,hosts=4,partitions=2", 2)));

    @Override
    protected Device open(int host) throws Exception {
        return subnet.open(host, host, Settings.defaults()).getFirst();
    }

    @Override
    protected void pass() {
        while (subnet.nextNs() < Double.POSITIVE_INFINITY) subnet.advance(subnet.nextNs());
    }

    @Test
    void aCompletionQueueThatOverflowsIsLost() {
        connect();
        for (int i = 0; i < 33; i++) {
            far.expect(i, 8);
            near.run(near.request(Opcode.SEND, 8));
        }
        assertThatThrownBy(far::next).isInstanceOf(VerbsException.class).hasMessageContaining("IBV_EVENT_CQ_ERR");
    }

    @Test
    void aMessageLongerThanItsReceiveFailsBothEnds() {
        connect();
        far.expect(0, 8);
        assertThat(near.run(near.request(Opcode.SEND, 9))).isEqualTo(CompletionStatus.REM_INV_REQ_ERR);
        assertThat(far.next().status).isEqualTo(CompletionStatus.LOC_LEN_ERR);
    }

    @Test
    void anotherPartitionNeverAnswers() throws Exception {
        far = new End(open(3));
        connect();
        assertThat(near.run(remote(Opcode.WRITE, 8))).isEqualTo(CompletionStatus.RETRY_EXC_ERR);
        assertThatThrownBy(() -> subnet.open(3, 3, Settings.defaults().with(RdmaSettings.PARTITION_KEY, "0x8001")))
                .hasMessageContaining("host3 is not in partition 0x8001");
    }
}
