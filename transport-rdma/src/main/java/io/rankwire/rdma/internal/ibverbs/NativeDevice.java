package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.rdma.internal.ibverbs.Abi.DeviceAttr;
import io.rankwire.rdma.internal.ibverbs.Abi.PortAttr;
import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An {@code ibv_context}, used for one of its ports. */
final class NativeDevice implements Device {
    /** Data rates of one lane in Gbit/s, by the bit in {@code active_speed}: SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR. */
    private static final double[] LANE_GBITS = {2, 4, 8, 10, 13.64, 25, 50, 100};

    /** By the bit in {@code active_width}. */
    private static final int[] LANES = {1, 4, 8, 12, 2};

    private static final int RLIMIT_MEMLOCK = 8;
    private static final int CAP_IPC_LOCK = 14;

    final long context;
    final PortTables tables;

    /** Reads and atomic operations under way on one queue pair. */
    final int readDepth;

    private final PortFacts facts;
    private final MemorySegment takeEvent = Library.function("ibv_get_async_event");
    private final Struct event = Struct.allocate(Abi.AsyncEvent.SIZE);

    NativeDevice(String name, long context, PortTables tables, Struct device, Struct port) {
        this.context = context;
        this.tables = tables;
        Library.stopBlocking(Raw.getInt(context + Abi.Context.ASYNC_FD));
        readDepth = Math.min(16, device.get32(DeviceAttr.MAX_QP_RD_ATOM));
        double gbits = LANE_GBITS[bit(port.get8(PortAttr.ACTIVE_SPEED), LANE_GBITS.length)]
                * LANES[bit(port.get8(PortAttr.ACTIVE_WIDTH), LANES.length)];
        // Verbs tells no latency, so these are round figures for the two kinds of network.
        double latencyNs = tables.address.ethernet() ? 2500 : 1200;
        facts = new PortFacts(
                name,
                tables.address,
                gbits / 8,
                latencyNs,
                150,
                device.get32(DeviceAttr.MAX_QP),
                device.get32(DeviceAttr.MAX_CQE),
                device.get32(DeviceAttr.MAX_SRQ_WR),
                lockableBytes());
    }

    @Override
    public PortFacts facts() {
        return facts;
    }

    @Override
    public ProtectionDomain allocateDomain() {
        return new NativeDomain(this, Library.create("ibv_alloc_pd", context));
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries, Runnable onEvent) {
        return new NativeCompletionQueue(context, entries, onEvent);
    }

    @Override
    public void close() {
        Library.call("ibv_close_device", context);
        event.close();
    }

    /** Each is acknowledged at once, since a queue cannot be destroyed before that. */
    @Override
    public @Nullable AsyncEvent nextEvent() {
        while (Libc.callInt(takeEvent, context, event.address(), 0) == 0) {
            AsyncEvent known = decodeEvent();
            Library.call("ibv_ack_async_event", event.address());
            if (known != null) return known;
        }
        return null;
    }

    /** Null for a type that is newer than this code, and for the adapter's other ports. */
    private @Nullable AsyncEvent decodeEvent() {
        int code = event.get32(Abi.AsyncEvent.EVENT_TYPE);
        if (code < 0 || code >= AsyncEvent.Type.values().length) return null;
        AsyncEvent.Type type = AsyncEvent.Type.values()[code];
        if (type.isOfQueuePair())
            return new AsyncEvent(type, Raw.getInt(event.get64(Abi.AsyncEvent.ELEMENT) + Abi.Qp.QP_NUM));
        return type.isOfPort() && event.get32(Abi.AsyncEvent.ELEMENT) != tables.port
                ? null
                : new AsyncEvent(type, AsyncEvent.NO_QUEUE_PAIR);
    }

    /** A value that is newer than the table counts as its last entry. */
    private static int bit(int flag, int known) {
        return Math.min(Integer.numberOfTrailingZeros(flag), known - 1);
    }

    private static long lockableBytes() {
        // The header of capget, version 3, for this process, and then two sets of three words, the effective one first.
        try (Struct limit = Struct.allocate(16);
                Struct capabilities = Struct.allocate(32).put32(0, 0x20080522)) {
            MemorySegment ask = Libc.find("capget");
            if (ask != null) Libc.callInt(ask, capabilities.address(), capabilities.address() + 8, 0);
            Libc.callInt(Libc.function("getrlimit"), RLIMIT_MEMLOCK, limit.address(), 0);
            boolean exempt = (capabilities.get32(8) >> CAP_IPC_LOCK & 1) != 0;
            return exempt || limit.get64(0) < 0 ? Long.MAX_VALUE : limit.get64(0);
        }
    }
}
