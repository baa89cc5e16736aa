package io.rankwire.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Rankwire;
import io.rankwire.internal.job.ThreadJob;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every transport must do. A subclass names the provider; one thread drives all ranks. */
public abstract class TransportContract {
    private static final Buffer EMPTY = new ArrayRegion(new byte[0], 1);

    protected final List<Endpoint> ranks = new ArrayList<>();

    /** The provider for all ranks of one job. */
    protected abstract TransportProvider provider(int size);

    /** Whether it has {@link Lane#remoteMemory()}. */
    protected abstract boolean hasRemoteMemory();

    protected Map<String, String> settings() {
        return Map.of();
    }

    /** Whether the ranks pose as one host or as one each. */
    protected boolean sameHost() {
        return false;
    }

    /** Runs between polls, for a transport whose world has to be stepped. */
    protected void pass() {}

    /** How long any one thing may take. */
    protected long patienceSeconds() {
        return 30;
    }

    protected void runJob(int size, Rankwire.Body body) {
        ThreadJob.run(size, Settings.defaults().withAll(settings()), List.of(provider(size)), body);
    }

    @AfterEach
    void closeAll() {
        for (Endpoint rank : ranks) rank.close();
    }

    @Test
    void bothEndsListTheSameLanes() throws Exception {
        connect(3);
        for (int one = 0; one < 3; one++) {
            int other = (one + 1) % 3;
            List<LaneCost> lanes = ranks.get(one).transport.reach(other);
            assertThat(lanes).isNotEmpty().allMatch(cost -> cost.latencyNs() >= 0 && cost.bytesPerNs() > 0);
            assertThat(ranks.get(other).transport.reach(one))
                    .map(LaneCost::bytesPerNs)
                    .isEqualTo(lanes.stream().map(LaneCost::bytesPerNs).toList());
        }
    }

    @Test
    void shortPayloadsArriveWholeWithTheirHeaders() throws Exception {
        connect(2);
        for (int bytes = 0; bytes <= Lane.WHOLE_BYTES; bytes++) {
            var payload = new ArrayRegion(random(bytes + 3, bytes), 1);
            assertThat(send(0, 1, Long.MIN_VALUE + bytes, payload, 3, bytes)).isEqualTo(bytes);
        }
        List<Endpoint.Frame> frames = ranks.get(1).frames;
        until("all frames", () -> frames.size() > Lane.WHOLE_BYTES);
        assertThat(frames).hasSize(Lane.WHOLE_BYTES + 1);
        for (int bytes = 0; bytes <= Lane.WHOLE_BYTES; bytes++) {
            Endpoint.Frame frame = frames.get(bytes);
            long word = Long.MIN_VALUE + bytes;
            assertThat(List.of(frame.word0(), frame.word1(), frame.word2())).containsExactly(word, ~word, -1L);
            assertThat(frame.peer()).isZero();
            assertThat(frame.payload().bytes).isEqualTo(Arrays.copyOfRange(random(bytes + 3, bytes), 3, bytes + 3));
        }
    }

    @Test
    void longPayloadsAreCutOnlyAtTheStatedMultiple() throws Exception {
        connect(2);
        var expected = new ByteArrayOutputStream();
        var sizes = new Random(1);
        for (int message = 0; message < 40; message++) {
            byte[] data = random(sizes.nextInt(1 << sizes.nextInt(9, 21)) + 1, message);
            expected.writeBytes(data);
            Buffer payload = message % 2 == 0 ? new ArrayRegion(data, 1) : new SegmentRegion(nativeCopy(data));
            for (int sent = 0; sent < data.length; ) {
                int taken = send(0, 1, message, payload, sent, data.length - sent);
                sent += taken;
                assertThat(taken).isPositive();
                if (sent < data.length) assertThat(taken % Lane.CUT_BYTES).isZero();
            }
        }
        List<Endpoint.Frame> frames = ranks.get(1).frames;
        until(
                "all bytes",
                () -> frames.stream()
                                .mapToInt(frame -> frame.payload().bytes.length)
                                .sum()
                        >= expected.size());
        var actual = new ByteArrayOutputStream();
        frames.forEach(frame -> actual.writeBytes(frame.payload().bytes));
        assertThat(Arrays.mismatch(actual.toByteArray(), expected.toByteArray()))
                .isEqualTo(-1);
    }

    @Test
    void allPairsMayConnectAtOnceAndKeepTheirOrder() throws Exception {
        connect(4);
        for (Endpoint from : ranks) {
            for (int to = 0; to < 4; to++) {
                if (to != from.rank()) from.lane(to);
            }
        }
        for (int word = 0; word < 300; word++) {
            for (int from = 0; from < 4; from++) {
                for (int step = 1; step < 4; step++) send(from, (from + step) % 4, word, EMPTY, 0, 0);
            }
        }
        until("all frames", () -> ranks.stream().allMatch(rank -> rank.frames.size() >= 900));
        for (Endpoint rank : ranks) {
            for (int step = 1; step < 4; step++)
                assertThat(wordsFrom(rank, (rank.rank() + step) % 4)).isEqualTo(upTo(300));
            assertThat(rank.breaks).isEmpty();
        }
    }

    @Test
    void aFewKibibytesKeepTheirOrderAndBytesWhileTheReaderIsAway() throws Exception {
        greet();
        List<byte[]> expected = new ArrayList<>();
        for (int frame = 1; frame < 500; frame++) {
            byte[] data = random(900 + frame * 37 % 3200, frame);
            int taken = ranks.get(0).lane(1).send(frame, 0, 0, new ArrayRegion(data, 1), 0, data.length);
            if (taken == Lane.FULL) break;
            expected.add(Arrays.copyOf(data, taken));
        }
        List<Endpoint.Frame> frames = ranks.get(1).frames;
        until("all frames", () -> frames.size() > expected.size());
        assertThat(expected).isNotEmpty();
        assertThat(frames.stream().skip(1).map(frame -> frame.payload().bytes)).containsExactlyElementsOf(expected);
    }

    @Test
    void aLaneFillsUpAndWakesItsSenderOnceThereIsRoom() throws Exception {
        greet();
        Endpoint sender = ranks.get(0);
        var payload = new ArrayRegion(new byte[16 << 10], 1);
        int sent = 1;
        boolean asleep = false;
        while (!asleep) {
            while (sender.lane(1).send(sent, 0, 0, payload, 0, 16 << 10) != Lane.FULL) {
                assertThat(++sent)
                        .as("frames taken for a peer that does not read")
                        .isLessThan(100_000);
            }
            sender.transport.disarm();
            pass();
            sender.wakes.drainPermits();
            asleep = sender.transport.poll(sender) == 0 && sender.transport.arm() > 0;
        }
        int total = sent;
        long deadline = deadline();
        while (sender.lane(1).send(total, 0, 0, payload, 0, 64) == Lane.FULL) {
            assertThat(System.nanoTime() - deadline)
                    .as("the sender never got room")
                    .isNegative();
            sleep(sender, () -> ranks.get(1).transport.poll(ranks.get(1)));
        }
        until("all frames", () -> ranks.get(1).frames.size() > total);
        assertThat(wordsFrom(ranks.get(1), 0)).isEqualTo(upTo(total + 1));
    }

    @Test
    void anArrivalWakesASleeperEvenOnANewLane() throws Exception {
        connect(2);
        Endpoint sender = ranks.get(0);
        Endpoint sleeper = ranks.get(1);
        for (int word = 0; word < 20; word++) {
            boolean[] sent = {false};
            long next = word;
            long deadline = deadline();
            while (sleeper.frames.size() <= word) {
                assertThat(System.nanoTime() - deadline)
                        .as("frame %d never came", word)
                        .isNegative();
                sleep(sleeper, () -> {
                    if (!sent[0]) sent[0] = sender.lane(1).send(next, 0, 0, EMPTY, 0, 0) != Lane.FULL;
                    sender.transport.poll(sender);
                });
            }
        }
        assertThat(wordsFrom(sleeper, 0)).isEqualTo(upTo(20));
    }

    @Test
    void whatHasDrainedOutlivesItsSender() throws Exception {
        greet();
        for (int word = 1; word < 20; word++) send(0, 1, word, new ArrayRegion(new byte[400], 1), 0, 400);
        until("the sender to drain", () -> ranks.get(0).transport.drained());
        ranks.get(0).close();
        until("all frames", () -> ranks.get(1).frames.size() >= 20);
        assertThat(wordsFrom(ranks.get(1), 0)).isEqualTo(upTo(20));
    }

    @Test
    void aDisconnectedPeerIsSilentAndOthersStillGetThrough() throws Exception {
        connect(3);
        send(0, 1, 0, EMPTY, 0, 0);
        until("the first frame", () -> ranks.get(1).frames.size() == 1);
        ranks.get(0).lane(1).send(1, 0, 0, EMPTY, 0, 0);
        ranks.get(1).transport.disconnect(0);
        for (int word = 0; word < 50; word++) send(2, 1, word, EMPTY, 0, 0);
        until("the other's frames", () -> wordsFrom(ranks.get(1), 2).size() == 50);
        assertThat(wordsFrom(ranks.get(1), 0)).containsExactly(0L);
    }

    @Test
    void remoteWritesLandBeforeLaterFramesAndReadsBringThemBack() throws Exception {
        greet();
        Optional<RemoteMemory> offered = ranks.get(0).lane(1).remoteMemory();
        assertThat(offered.isPresent()).isEqualTo(hasRemoteMemory());
        if (offered.isEmpty()) return;
        RemoteMemory near = offered.get();
        RemoteMemory far = ranks.get(1).lane(0).remoteMemory().orElseThrow();
        int bytes = (3 << 20) + 5;
        MemorySegment source = nativeCopy(random(bytes, 9));
        MemorySegment target = Arena.ofAuto().allocate(bytes + 200L);
        long key = far.expose(new SegmentRegion(target), 100, bytes);
        assertThat(key).isNotEqualTo(RemoteMemory.REFUSED);

        move(near, true, source, target.address() + 100, key);
        send(0, 1, 1, EMPTY, 0, 0);
        until("the frame behind the data", () -> ranks.get(1).frames.size() == 2);
        assertThat(target.asSlice(100, bytes).mismatch(source)).isEqualTo(-1);
        assertThat(target.asSlice(0, 100).toArray(JAVA_BYTE)).containsOnly(0);
        assertThat(target.asSlice(bytes + 100L).toArray(JAVA_BYTE)).containsOnly(0);
        if (near.mover() != RemoteMemory.Mover.STREAM) {
            MemorySegment back = Arena.ofAuto().allocate(bytes);
            move(near, false, back, target.address() + 100, key);
            assertThat(back.mismatch(source)).isEqualTo(-1);
        }
        far.deregister(key);
    }

    @Test
    void carriesMessagesOfEverySizeAndMemory() {
        runJob(2, JobScenarios::messagesOfEverySize);
    }

    @Test
    void carriesCollectives() {
        runJob(3, JobScenarios::collectives);
    }

    @Test
    void carriesDeviceMemory() {
        runJob(2, JobScenarios::deviceMemory);
    }

    @Test
    void deliversWhatWasSentBeforeAClose() {
        runJob(2, JobScenarios::sendThenClose);
    }

    @Test
    void closesWithLongSendsPendingBothWays() {
        runJob(2, JobScenarios::closeWithSendsPending);
    }

    @Test
    void windowsMoveEverySize() {
        runJob(3, WindowScenarios::movesOfEverySize);
    }

    @Test
    void windowsWorkWhileTheirTargetComputes() {
        runJob(3, WindowScenarios::whileTheTargetComputes);
    }

    @Test
    void windowsCountExactly() {
        runJob(4, world -> WindowScenarios.counters(world, 1000));
    }

    protected final void connect(int size) throws TransportUnavailableException {
        TransportProvider provider = provider(size);
        for (int rank = 0; rank < size; rank++) {
            var endpoint = new Endpoint(rank, size, sameHost(), settings());
            endpoint.transport = provider.open(endpoint);
            ranks.add(endpoint);
        }
        List<byte[]> addresses =
                ranks.stream().map(rank -> rank.transport.address()).toList();
        for (Endpoint rank : ranks) rank.transport.meet(addresses);
        for (Endpoint rank : ranks) {
            for (int peer = 0; peer < size; peer++) {
                if (peer != rank.rank()) rank.transport.reach(peer);
            }
        }
        for (Endpoint rank : ranks) rank.transport.start();
    }

    /** Connects two ranks, and has frame 0 go from the first to the second. */
    protected final void greet() throws TransportUnavailableException {
        connect(2);
        send(0, 1, 0, EMPTY, 0, 0);
        until("the first frame", () -> ranks.get(1).frames.size() == 1);
    }

    /** Sends one frame, polling all ranks while the lane is full, and returns how much it took. */
    protected final int send(int from, int to, long word, Buffer payload, long offset, int bytes) {
        int[] taken = {Lane.FULL};
        until(
                "room",
                () -> (taken[0] = ranks.get(from).lane(to).send(word, ~word, -1, payload, offset, bytes)) != Lane.FULL);
        return taken[0];
    }

    protected final void until(String what, BooleanSupplier condition) {
        long deadline = deadline();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) throw new AssertionError("waited in vain for " + what);
            pass();
            for (Endpoint rank : ranks) {
                if (!rank.closed) rank.transport.poll(rank);
            }
        }
    }

    private void move(RemoteMemory memory, boolean write, MemorySegment local, long remoteAddress, long key) {
        var buffer = new SegmentRegion(local);
        long[] started = {0};
        long[] completed = {0};
        RemoteMemory.Completion completion = (by, bytes, error) -> {
            assertThat(error).isNull();
            assertThat(by).isSameAs(memory);
            completed[0] += bytes;
        };
        until("the transfer", () -> {
            long at = started[0];
            long rest = local.byteSize() - at;
            if (rest > 0) {
                long piece = write
                        ? memory.write(buffer, at, rest, remoteAddress + at, key, completion)
                        : memory.read(buffer, at, rest, remoteAddress + at, key, completion);
                assertThat(piece).isBetween(0L, rest);
                started[0] += piece;
            }
            return completed[0] == local.byteSize();
        });
    }

    /** Sleeps as the library would, with {@code others} going on meanwhile, and then polls. A lost wake-up fails. */
    private void sleep(Endpoint rank, Runnable others) throws InterruptedException {
        long limitNs = rank.transport.arm();
        long startNs = System.nanoTime();
        do {
            others.run();
            pass();
            assertThat(TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs))
                    .as("seconds that rank %d slept through work", rank.rank())
                    .isLessThan(patienceSeconds());
        } while (System.nanoTime() - startNs < limitNs && !rank.wakes.tryAcquire(1, TimeUnit.MILLISECONDS));
        rank.transport.disarm();
        rank.transport.poll(rank);
    }

    private long deadline() {
        return System.nanoTime() + TimeUnit.SECONDS.toNanos(patienceSeconds());
    }

    private static List<Long> wordsFrom(Endpoint rank, int peer) {
        return rank.frames.stream()
                .filter(frame -> frame.peer() == peer)
                .map(Endpoint.Frame::word0)
                .toList();
    }

    private static List<Long> upTo(int count) {
        return LongStream.range(0, count).boxed().toList();
    }

    private static byte[] random(int bytes, int seed) {
        byte[] data = new byte[bytes];
        new Random(seed).nextBytes(data);
        return data;
    }

    private static MemorySegment nativeCopy(byte[] data) {
        return Arena.ofAuto().allocateFrom(JAVA_BYTE, data);
    }
}
