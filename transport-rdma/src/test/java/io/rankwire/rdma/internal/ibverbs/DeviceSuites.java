package io.rankwire.rdma.internal.ibverbs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.transport.RdmaContract;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.VerbsContract;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The suites that need a device. The build does not run them here: a system test does, on Soft-RoCE. */
final class DeviceSuites {
    private DeviceSuites() {}

    static final class Verbs extends VerbsContract {
        @Override
        protected Device open(int host) throws Exception {
            return RdmaProvider.open(Settings.defaults()).getFirst();
        }

        /** Soft-RoCE in Linux 6.1 reports a key that it cannot find as an error of the queue pair. */
        @Override
        protected Set<CompletionStatus> wrongLocalKey() {
            return Set.of(CompletionStatus.LOC_PROT_ERR, CompletionStatus.LOC_QP_OP_ERR);
        }

        @ParameterizedTest
        @CsvSource({
            "RANKWIRE_RDMA_DEVICES, mlx9_9, 'names mlx9_9, but the ports are'",
            "RANKWIRE_RDMA_GID_INDEX, 200, has no GID 200",
            "RANKWIRE_RDMA_PARTITION_KEY, 0x8123, not in partition 0x8123"
        })
        void aWrongChoiceIsExplained(String variable, String value, String reason) {
            assertThatThrownBy(() -> new RdmaProvider().describe(Map.of(variable, value)))
                    .isInstanceOf(TransportUnavailableException.class)
                    .hasMessageContaining(reason);
        }
    }

    static final class Lanes extends RdmaContract {
        @Override
        protected TransportProvider provider(int size) {
            return new RdmaProvider();
        }

        @Override
        protected Map<String, String> settings() {
            return Map.of("RANKWIRE_TRANSPORTS", "rdma");
        }

        @Override
        protected long patienceSeconds() {
            return 60;
        }
    }
}
