package io.rankwire.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.os.ProcessMemory;
import io.rankwire.internal.os.Tracers;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.HeapCopy;
import io.rankwire.internal.transport.Sibling;
import io.rankwire.internal.transport.Staging;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One rank's use of its host's segment. Its address is:
 *
 * <pre>
 * 0 process id, or 0 to refuse single copies   4 address of its token   12 the token, a random number
 * 20 its namespace of process ids
 * From the host's first rank, which creates the segment and begins it with its token:
 * 28 whether that is reserved whole (byte)   29 the size of its cache   33 the segment's path
 * </pre>
 */
@SuppressWarnings("NullAway.Init") // What lies in the segment is set up by meet().
final class ShmTransport implements Transport, CommonMemory {
    private static final int NAMESPACE_OFFSET = 20;
    private static final int RESERVED_OFFSET = 28;
    private static final int CACHE_OFFSET = 29;
    private static final int PATH_OFFSET = 33;

    /** The hosted ranks of this JVM, by token. */
    private static final Map<Long, Sibling> SIBLINGS = new ConcurrentHashMap<>();

    private static final List<LaneCost> COST = List.of(new LaneCost(150, 40, 10, ""));

    private final TransportContext context;
    private final int[] ranks;
    private final int self;
    private final boolean reserved;
    private final boolean hosted;
    private final @Nullable Sibling[] siblings;
    private final boolean singleCopy;
    private final MemorySegment token = Arena.ofAuto().allocate(JAVA_LONG);
    private final @Nullable RingWriter[] writers;
    private final List<RingWriter> openWriters = new ArrayList<>();
    private final Fences fences;
    private byte[] path = {};
    private List<byte[]> addresses;
    private Layout layout;
    private HostSegment segment;
    private SlotPool pool;
    private InboundRings inbound;
    private @Nullable Doorbell doorbell;

    ShmTransport(TransportContext context, int[] ranks, boolean hosted) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(context.settings());
        this.context = context;
        this.hosted = hosted;
        this.ranks = ranks;
        this.self = indexOf(context.rank());
        this.reserved = !Platform.LINUX || settings.isGiven(TransportSettings.SHM_DIR);
        this.siblings = new Sibling[ranks.length];
        lay(reserved, self == 0 ? Staging.ofThisHost() : Staging.USUAL);
        this.singleCopy = Platform.LINUX && settings.get(TransportSettings.SINGLE_COPY);
        this.writers = new RingWriter[ranks.length];
        this.fences = new Fences(ranks.length, context.oversubscribed());
        long identity = ThreadLocalRandom.current().nextLong();
        Raw.putLong(token.address(), identity);
        try {
            if (self == 0)
                path = segment.create(settings.find(TransportSettings.SHM_DIR), identity)
                        .toString()
                        .getBytes(UTF_8);
        } catch (TransportUnavailableException e) {
            segment.close();
            throw e;
        }
        if (!hosted) return;
        var own = new Sibling(ranks.length);
        siblings[self] = own;
        SIBLINGS.put(identity, own);
    }

    private void lay(boolean whole, Staging staging) {
        layout = new Layout(ranks.length, whole, staging);
        segment = hosted ? new HostSegment(layout.bytes()) : new HostSegment(layout.bytes(), Arena.ofShared());
    }

    @Override
    public byte[] address() {
        return ByteBuffer.allocate(PATH_OFFSET + path.length)
                .putInt(singleCopy ? ProcessMemory.ownId() : 0)
                .putLong(token.address())
                .putLong(Raw.getLong(token.address()))
                .putLong(singleCopy ? ProcessMemory.idNamespace() : 0)
                .put((byte) (reserved ? 1 : 0))
                .putInt(layout.staging.cacheBytes())
                .put(path)
                .array();
    }

    @Override
    public void meet(List<byte[]> addresses) throws TransportUnavailableException {
        this.addresses = addresses;
        byte[] first = addresses.get(ranks[0]);
        if (first.length == 0) {
            throw new TransportUnavailableException("rank " + ranks[0] + " did not create this host's shared memory");
        }
        if (self != 0) {
            lay(first[RESERVED_OFFSET] != 0, new Staging(ByteBuffer.wrap(first).getInt(CACHE_OFFSET)));
            Path file = Path.of(new String(first, PATH_OFFSET, first.length - PATH_OFFSET, UTF_8));
            segment.attach(file, ByteBuffer.wrap(first).getLong(12));
        }
        for (int index = 0; siblings[self] != null && index < ranks.length; index++) {
            byte[] address = addresses.get(ranks[index]);
            if (address.length > 0)
                siblings[index] = SIBLINGS.get(ByteBuffer.wrap(address).getLong(12));
        }
        long base = segment.base();
        pool = new SlotPool(base + layout.slots(self), layout.slots, layout.slotBytes);
        inbound = new InboundRings(base, layout, self, ranks);
        doorbell = new Doorbell(base + layout.block(self), context.rank(), context::wake);
        if (singleCopy && Arrays.asList(siblings).contains(null)) Tracers.admit(this, copyingProcesses());
    }

    /** The host's ranks that would copy to and from this one, as far as their ids mean the same here. */
    private List<Long> copyingProcesses() {
        long namespace = ProcessMemory.idNamespace();
        List<Long> processes = new ArrayList<>();
        for (int rank : ranks) {
            ByteBuffer address = ByteBuffer.wrap(addresses.get(rank));
            if (address.hasRemaining() && address.getInt(0) != 0 && address.getLong(NAMESPACE_OFFSET) == namespace)
                processes.add((long) address.getInt(0));
        }
        return processes;
    }

    @Override
    public List<LaneCost> reach(int peer) {
        return indexOf(peer) >= 0 ? COST : List.of();
    }

    @Override
    public void start() {
        segment.unlink();
    }

    @Override
    public Lane open(int peer, int rail) {
        var writer = new RingWriter(
                segment.base(),
                layout,
                self,
                indexOf(peer),
                pool,
                fences,
                siblings[indexOf(peer)] != null,
                () -> probe(peer));
        writers[indexOf(peer)] = writer;
        openWriters.add(writer);
        pool.register(writer);
        return writer;
    }

    private Optional<RemoteMemory> probe(int peer) {
        Sibling own = siblings[self];
        Sibling other = siblings[indexOf(peer)];
        if (own != null && other != null) return Optional.of(new HeapCopy(own, self, other));
        ByteBuffer address = ByteBuffer.wrap(addresses.get(peer));
        int process = address.getInt();
        if (!singleCopy || process == 0) return Optional.empty();
        return SingleCopy.probe(process, address.getLong(), address.getLong(), gate(self, indexOf(peer)));
    }

    private CopyGate gate(int copier, int owner) {
        return new CopyGate(segment.base() + layout.ring(copier, owner) + Layout.GATE);
    }

    @Override
    public int poll(FrameSink sink) {
        fences.polls++;
        fences.settle();
        return inbound.poll(sink);
    }

    @Override
    public boolean needsPoll() {
        return fences.areOwed();
    }

    @Override
    public long arm() {
        fences.settle();
        fences.armed = true;
        long limitNs = doorbell == null ? UNTIL_WOKEN : doorbell.arm();
        boolean work = inbound.hasFrame();
        for (int i = 0; i < openWriters.size(); i++) work |= openWriters.get(i).regainedRoom();
        return work ? 0 : limitNs;
    }

    @Override
    public void disarm() {
        fences.armed = false;
        if (doorbell != null) doorbell.disarm();
    }

    @Override
    public void disconnect(int peer) {
        int index = indexOf(peer);
        if (index < 0) return;
        inbound.disconnect(index);
        Sibling own = siblings[self];
        if (own != null) own.shutOut(index);
        RingWriter writer = writers[index];
        if (writer == null) return;
        gate(index, self).shut();
        writer.abandon();
    }

    @Override
    public void close() {
        fences.settle();
        Sibling own = siblings[self];
        if (own != null) own.shutOutAll();
        SIBLINGS.remove(Raw.getLong(token.address()));
        for (int index = 0; index < writers.length; index++) {
            if (writers[index] != null) gate(index, self).shut();
        }
        disarm();
        if (singleCopy) Tracers.dismiss(this);
        if (doorbell != null) doorbell.close();
        segment.close();
    }

    @Override
    public int ranks() {
        return ranks.length;
    }

    @Override
    public int indexOf(int rank) {
        return Math.max(-1, Arrays.binarySearch(ranks, rank));
    }

    @Override
    public long segment(int index) {
        return segment.base() + layout.segment(index);
    }

    @Override
    public Staging staging() {
        return layout.staging;
    }

    @Override
    public int controlBlocks() {
        return layout.controlBlocks;
    }

    @Override
    public @Nullable Sibling sibling(int index) {
        return siblings[index];
    }

    @Override
    public boolean copiesOnce() {
        return singleCopy;
    }

    @Override
    public void wake(int index) {
        Doorbell.ringIfAsleep(segment.base() + layout.block(index));
    }
}
