package io.rankwire.rdma.internal.transport;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.Allocator;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistrationsTest {
    private static final int BYTES = 4096;

    /** What the device has registered now. */
    private final List<Pin> pins = new ArrayList<>();

    private final ProtectionDomain domain = (ProtectionDomain) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ProtectionDomain.class},
            (_, _, arguments) -> new Pin((long) arguments[0], (int) arguments[2]));
    private final Registrations registrations = new Registrations(domain, 2 * BYTES);

    private final class Pin implements ProtectionDomain.MemoryRegion {
        final long address;
        final int access;

        Pin(long address, int access) {
            this.address = address;
            this.access = access;
            pins.add(this);
        }

        @Override
        public int localKey() {
            return 1;
        }

        @Override
        public int remoteKey() {
            return 2;
        }

        @Override
        public void close() {
            assertThat(pins.remove(this)).isTrue();
        }
    }

    @Test
    void theJobsOwnMemoryIsCachedButNeverForPeers() {
        MemorySegment memory = Allocator.allocate(BYTES);
        Object first = move(memory);
        assertThat(move(memory.asSlice(64))).isSameAs(first);
        registrations.release(
                requireNonNull(registrations.acquireForPeers(new SegmentRegion(memory), 0, BYTES, false)));
        assertThat(pins)
                .singleElement()
                .matches(pin -> pin.access == (ProtectionDomain.LOCAL_WRITE | ProtectionDomain.RELAXED_ORDERING));
        assertThat(move(memory)).isSameAs(first);
    }

    @Test
    @SuppressWarnings("restricted")
    void noOtherMemoryIsCached(@TempDir Path folder) throws IOException {
        MemorySegment own = Allocator.allocate(BYTES);
        var options = Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(folder.resolve("mapped"), options)) {
            for (MemorySegment memory : List.of(
                    file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena),
                    own.reinterpret(Arena.ofAuto(), null),
                    MemorySegment.ofAddress(own.address()).reinterpret(BYTES),
                    arena.allocate(BYTES))) {
                assertThat(move(memory)).isNotSameAs(move(memory));
                assertThat(pins).isEmpty();
            }
        }
    }

    @Test
    void theLimitEvictsWhatIsIdleAndRefusesTheRest() {
        var memory = new SegmentRegion(Allocator.allocate(4 * BYTES));
        for (int i = 0; i < 3; i++) move(memory.segment().asSlice((long) i * BYTES, BYTES));
        assertThat(pins).map(pin -> pin.address - memory.address()).containsExactly(1L * BYTES, 2L * BYTES);
        assertThat(registrations.acquireForPeers(memory, 0, 2 * BYTES, false)).isNotNull();
        assertThat(registrations.acquireForPeers(memory, 0, 1, false)).isNull();
        registrations.close();
        assertThat(pins).isEmpty();
    }

    @Test
    void memoryIsUnpinnedOnceCollectedAndNotCollectedWhileExposed() throws InterruptedException {
        var exposedScope = new WeakReference<>(exposeAndForget());
        move(Allocator.allocate(BYTES));
        for (int tries = 0; tries < 500 && pins.size() > 1; tries++) {
            System.gc();
            Thread.sleep(10);
            registrations.sweep();
        }
        assertThat(pins).singleElement().matches(pin -> (pin.access & ProtectionDomain.REMOTE_WRITE) != 0);
        assertThat(exposedScope.get()).isNotNull();
    }

    private MemorySegment.Scope exposeAndForget() {
        MemorySegment memory = Arena.ofAuto().allocate(BYTES);
        assertThat(registrations.acquireForPeers(new SegmentRegion(memory), 0, BYTES, false))
                .isNotNull();
        return memory.scope();
    }

    /** Returns the registration that the move used. */
    private Object move(MemorySegment memory) {
        var entry =
                requireNonNull(registrations.acquireForSelf(new SegmentRegion(memory), 0, 64, memory.byteSize(), true));
        registrations.release(entry);
        return entry.region;
    }

    /** As the {@code mpi} packages do, which make a new segment of a buffer at each call. */
    @Test
    void aBufferOverTheJobsOwnMemoryKeepsItsRegistrationFromViewToView() {
        var buffer = Allocator.allocate(BYTES).asByteBuffer();
        assertThat(move(MemorySegment.ofBuffer(buffer.asIntBuffer().duplicate())))
                .isSameAs(move(MemorySegment.ofBuffer(buffer)));
    }

    @Test
    void onlyAWindowsWritesKeepTheirOrderOnTheBus() {
        var memory = new SegmentRegion(Allocator.allocate(BYTES));
        assertThat(registrations.acquireForPeers(memory, 0, BYTES, true))
                .isNotSameAs(registrations.acquireForPeers(memory, 0, BYTES, false));
        assertThat(pins)
                .map(pin -> (pin.access & ProtectionDomain.RELAXED_ORDERING) != 0)
                .containsExactly(false, true);
    }
}
