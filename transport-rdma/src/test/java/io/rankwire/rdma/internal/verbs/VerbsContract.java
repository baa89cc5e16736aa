package io.rankwire.rdma.internal.verbs;

import static io.rankwire.rdma.internal.verbs.ProtectionDomain.LOCAL_WRITE;
import static io.rankwire.rdma.internal.verbs.ProtectionDomain.REMOTE_READ;
import static io.rankwire.rdma.internal.verbs.ProtectionDomain.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.rdma.internal.verbs.WorkRequest.Opcode;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What both providers of verbs must do. */
public abstract class VerbsContract {
    protected static final int BYTES = 1 << 16;
    private static final int DEPTH = 7;

    protected End near;
    protected End far;

    /** Opens the port of host 0 or 1. */
    protected abstract Device open(int host) throws Exception;

    /** Lets the network do its work. */
    protected void pass() {}

    protected Set<CompletionStatus> wrongLocalKey() {
        return Set.of(CompletionStatus.LOC_PROT_ERR);
    }

    /** A port with one of everything. */
    protected final class End {
        public final Device device;
        public final ProtectionDomain domain;
        public final Semaphore events = new Semaphore(0);
        public final CompletionQueue completions;
        public final ProtectionDomain.SharedReceiveQueue receives;
        public final long memory = NativeHeap.allocateZeroed(BYTES);
        public final ProtectionDomain.MemoryRegion region;
        private final ArrayDeque<AutoCloseable> made = new ArrayDeque<>();
        public QueuePair pair;

        public End(Device device) {
            this.device = keep(device);
            domain = keep(device.allocateDomain());
            region = keep(domain.register(memory, BYTES, LOCAL_WRITE | REMOTE_WRITE | REMOTE_READ));
            completions = keep(device.createCompletionQueue(32, events::release));
            receives = keep(domain.createReceiveQueue(64));
        }

        <T extends AutoCloseable> T keep(T thing) {
            made.push(thing);
            return thing;
        }

        void create(QueuePair.Type type) {
            pair = keep(domain.createQueuePair(type, completions, receives, DEPTH));
        }

        public WorkRequest request(Opcode opcode, int bytes) {
            return new WorkRequest().of(opcode, memory, bytes, region.localKey());
        }

        public void expect(long id, int bytes) {
            receives.post(id, memory, bytes, region.localKey());
        }

        public WorkCompletion next() {
            var completion = new WorkCompletion();
            for (long start = System.nanoTime(); !completions.poll(completion); pass()) {
                assertThat(System.nanoTime() - start)
                        .as("the wait for a completion")
                        .isLessThan(30_000_000_000L);
            }
            return completion;
        }

        public CompletionStatus run(WorkRequest request) {
            pair.post(request);
            return next().status;
        }
    }

    @BeforeEach
    void openBoth() throws Exception {
        near = new End(open(0));
        far = new End(open(1));
    }

    @AfterEach
    void closeBoth() throws Exception {
        for (End end : List.of(near, far)) {
            for (AutoCloseable thing : end.made) thing.close();
            NativeHeap.free(end.memory);
        }
    }

    protected final void connect(QueuePair.Type type, int receiveRetries) {
        near.create(type);
        far.create(type);
        for (End end : List.of(near, far)) {
            End other = end.equals(near) ? far : near;
            end.pair.toInit();
            end.pair.toReadyToReceive(
                    Path.between(
                            end.device.facts().address(), other.device.facts().address()),
                    other.pair.number(),
                    5);
            end.pair.toReadyToSend(5, receiveRetries);
        }
    }

    protected final void connect() {
        connect(QueuePair.Type.RELIABLE, QueuePair.WAIT_FOR_RECEIVES);
    }

    protected final WorkRequest remote(Opcode opcode, int bytes) {
        return near.request(opcode, bytes).remote(far.memory, far.region.remoteKey());
    }

    @Test
    void aSendFillsTheOldestReceive() {
        connect();
        far.expect(41, BYTES);
        far.expect(42, BYTES);
        Raw.putLong(near.memory + 9000, 77);
        assertThat(near.run(near.request(Opcode.SEND, 9008))).isEqualTo(CompletionStatus.SUCCESS);
        WorkCompletion arrival = far.next();
        assertThat(List.of(arrival.id, arrival.bytes, arrival.queuePair))
                .isEqualTo(List.of(41L, 9008, far.pair.number()));
        assertThat(Raw.getLong(far.memory + 9000)).isEqualTo(77);
    }

    @Test
    void anInlineSendNeedsNoKeyAndFreesItsMemoryAtOnce() {
        connect();
        WorkRequest request = new WorkRequest().of(Opcode.SEND, near.memory, 8, 0);
        request.inline = true;
        Raw.putLong(near.memory, 1);
        near.pair.post(request);
        Raw.putLong(near.memory, 2);
        pass();
        far.expect(0, 8);
        assertThat(far.next().status).isEqualTo(CompletionStatus.SUCCESS);
        assertThat(Raw.getLong(far.memory)).isOne();
    }

    @Test
    void onlySignalledRequestsComplete() {
        connect();
        WorkRequest request = remote(Opcode.WRITE, 8);
        for (request.id = 0; request.id < 3; request.id++) {
            request.signalled = request.id == 2;
            near.pair.post(request);
        }
        assertThat(near.next().id).isEqualTo(2);
    }

    @Test
    void writesAndReadsMoveBytes() {
        connect();
        Raw.putLong(near.memory + BYTES - 8, 5);
        assertThat(near.run(remote(Opcode.WRITE, BYTES))).isEqualTo(CompletionStatus.SUCCESS);
        assertThat(Raw.getLong(far.memory + BYTES - 8)).isEqualTo(5);
        Raw.putLong(far.memory + 5000, 6);
        assertThat(near.run(remote(Opcode.READ, BYTES))).isEqualTo(CompletionStatus.SUCCESS);
        assertThat(Raw.getLong(near.memory + 5000)).isEqualTo(6);
    }

    @Test
    void aWrongRemoteKeyFailsTheRequestAndFlushesTheNext() {
        connect();
        near.pair.post(near.request(Opcode.WRITE, 8).remote(far.memory, far.region.remoteKey() ^ 0x55));
        assertThat(near.next().status).isEqualTo(CompletionStatus.REM_ACCESS_ERR);
        assertThat(near.run(remote(Opcode.WRITE, 8))).isEqualTo(CompletionStatus.WR_FLUSH_ERR);
    }

    @Test
    void aRangePastTheRegionIsRefused() {
        connect();
        assertThat(near.run(near.request(Opcode.READ, 16).remote(far.memory + BYTES - 8, far.region.remoteKey())))
                .isEqualTo(CompletionStatus.REM_ACCESS_ERR);
    }

    @Test
    void aRegionGivesOnlyItsOwnRights() {
        connect();
        int key = far.keep(far.domain.register(far.memory, BYTES, REMOTE_READ)).remoteKey();
        Raw.putLong(near.memory, 1);
        assertThat(near.run(near.request(Opcode.WRITE, 8).remote(far.memory, key)))
                .isEqualTo(CompletionStatus.REM_ACCESS_ERR);
        assertThat(Raw.getLong(far.memory)).isZero();
        assertThatThrownBy(() -> far.domain.register(far.memory, 8, REMOTE_WRITE))
                .isInstanceOf(VerbsException.class);
    }

    @Test
    void aWrongLocalKeyIsRefused() {
        connect();
        WorkRequest request = remote(Opcode.WRITE, 8);
        request.localKey ^= 0x55;
        assertThat(near.run(request)).isIn(wrongLocalKey());
    }

    @Test
    void aMissingReceiveUsesUpTheRetries() {
        connect(QueuePair.Type.RELIABLE, 1);
        assertThat(near.run(near.request(Opcode.SEND, 8))).isEqualTo(CompletionStatus.RNR_RETRY_EXC_ERR);
    }

    @Test
    void statesCannotBeSkipped() {
        near.create(QueuePair.Type.RELIABLE);
        assertThatThrownBy(() -> near.pair.toReadyToSend(0, 0))
                .isInstanceOfSatisfying(
                        VerbsException.class, e -> assertThat(e.errno()).isEqualTo(VerbsException.EINVAL));
        assertThatThrownBy(() -> near.pair.toReadyToReceive(
                        Path.between(
                                near.device.facts().address(),
                                far.device.facts().address()),
                        1,
                        0))
                .isInstanceOf(VerbsException.class);
    }

    @Test
    void aFullSendQueueRefusesMore() {
        connect();
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 4 * DEPTH; i++) near.pair.post(near.request(Opcode.SEND, 8));
                })
                .isInstanceOf(VerbsException.class);
    }

    @Test
    void aDatagramLandsBehindItsHeader() {
        connect(QueuePair.Type.DATAGRAM, 0);
        far.expect(0, 100);
        Raw.putLong(near.memory, 8);
        var handle = near.keep(near.domain.createAddressHandle(
                Path.between(near.device.facts().address(), far.device.facts().address())));
        assertThat(near.run(near.request(Opcode.SEND, 8).to(handle, far.pair.number())))
                .isEqualTo(CompletionStatus.SUCCESS);
        assertThat(far.next().bytes).isEqualTo(QueuePair.DATAGRAM_OFFSET + 8);
        assertThat(Raw.getLong(far.memory + QueuePair.DATAGRAM_OFFSET)).isEqualTo(8);
    }

    @Test
    void anEventComesOnlyOnRequest() throws InterruptedException {
        connect();
        near.run(remote(Opcode.WRITE, 8));
        assertThat(near.events.availablePermits()).isZero();
        near.completions.requestEvent();
        near.run(remote(Opcode.WRITE, 8));
        assertThat(near.events.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }
}
