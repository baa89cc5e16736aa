package io.rankwire.transport.aeron;

import static io.rankwire.transport.aeron.FrameParser.HEADER_BYTES;

import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.ControlledFragmentHandler;
import io.aeron.logbuffer.Header;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.net.Burst;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import java.net.InetSocketAddress;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** One rail to one peer: a publication towards it, and the image of its publication. */
@SuppressWarnings("NullAway.Init") // attach() sets the publication's fields, and each poll the sink.
final class AeronLane implements Lane, ControlledFragmentHandler {
    private static final int FRAGMENTS_PER_POLL = 64;

    /** The most that a burst of short frames holds back. */
    private static final int GATHERED_BYTES = 8 << 10;

    /** Padding at the end of a term and gathered frames can each take a datagram of their own. */
    private static final int PASSES_PER_SEND = 16;

    final int peer;
    final int rail;
    final InetSocketAddress address;
    final HostWatch watch;
    private final AeronTransport transport;
    private final Driver driver;
    private final Burst burst;
    private final FrameParser parser;
    private final BufferClaim claim = new BufferClaim();
    private @Nullable ExclusivePublication publication;
    private Outlet outlet;
    private byte[] proof;
    private FrameSink sink;
    private boolean greeted;
    private long committedPosition;
    private long framesSent;
    private long queried;
    private long answered;
    private @Nullable String failure;
    private boolean closed;

    /** Whether the lane was ended by the peer, which then needs no word of that. */
    private boolean peerKnows;

    private boolean sentEnd;

    /** Whether the driver has been shown the peer's stream. */
    boolean admitted;

    @Nullable
    Image image;

    /** Why it cannot have its publication yet, if it has tried. */
    @Nullable
    String obstacle;

    AeronLane(
            int peer,
            int rail,
            InetSocketAddress address,
            FrameParser parser,
            AeronTransport transport,
            Driver driver,
            Burst burst) {
        this.peer = peer;
        this.rail = rail;
        this.address = address;
        this.parser = parser;
        this.transport = transport;
        this.driver = driver;
        this.burst = burst;
        watch = new HostWatch(address);
    }

    void attach(Driver.Outbound outbound, byte[] ownProof) {
        publication = outbound.publication();
        outlet = outbound.outlet();
        proof = ownProof;
        obstacle = null;
    }

    @Override
    public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        if (!greeted || publication == null || failure != null) return FULL;
        int room = publication.maxPayloadLength() - HEADER_BYTES;
        int taken = bytes <= room ? bytes : room & -CUT_BYTES;
        long frame = claim(FrameParser.DATA, taken);
        if (frame == 0) return FULL;
        Raw.putLong(frame, word0);
        Raw.putLong(frame + 8, word1);
        Raw.putLong(frame + 16, word2);
        try {
            if (taken > 0) payload.copyTo(offset, frame + HEADER_BYTES, taken);
        } catch (RuntimeException | Error e) {
            claim.abort();
            throw e;
        }
        claim.commit();
        framesSent++;
        if (!burst.onSend(transport.polls) || committedPosition - outlet.sentPosition >= GATHERED_BYTES) push();
        if (holdsOutput()) transport.onOutputHeld();
        burst.onSent();
        return taken;
    }

    /** Delivers what has arrived, and sends the lane's own frames. */
    int poll(FrameSink to) {
        sink = to;
        int work = image == null ? 0 : image.controlledPoll(this, FRAGMENTS_PER_POLL);
        if (parser.damaged) fail("the peer sent a frame that makes no sense");
        if (parser.ended) onPeerGone("the peer has given up on this rank");
        if (image != null && image.isClosed()) onPeerGone("the peer has ended its stream");
        if (publication == null) return work;
        if (outlet.refused) onPeerGone("the peer's socket is closed");
        if (peerKnows) {
            if (closed && !publication.isClosed()) publication.revoke();
            return work;
        }
        if (!greeted && greet()) work++;
        if (parser.queried != answered && sendOwn(FrameParser.RECEIPT, parser.queried)) answered = parser.queried;
        // The driver goes on answering the peer, which would take this rank for paused. It repeats this through a
        // partition.
        if ((failure != null || parser.dropped) && !sentEnd) sentEnd = sendOwn(FrameParser.END, 0);
        outlet.nudge(publication);
        return work;
    }

    @Override
    public Action onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        return parser.parse(header.reservedValue(), buffer.addressOffset() + offset, length, sink)
                ? Action.CONTINUE
                : Action.BREAK;
    }

    boolean holdsOutput() {
        return failure == null && greeted && committedPosition > outlet.sentPosition;
    }

    boolean isConnecting() {
        return failure == null && !greeted && !parser.muted;
    }

    /** One that is given up needs a publication only to say so, to a peer that has called. */
    boolean wantsPublication() {
        return publication == null && !peerKnows && (isConnecting() || admitted);
    }

    /** Only this process can repeat a lost datagram, so it must stay until the peer says that it has all. */
    boolean drained() {
        if (failure != null || parser.muted || parser.receipted == framesSent) return true;
        if (queried != framesSent && sendOwn(FrameParser.QUERY, framesSent)) queried = framesSent;
        return false;
    }

    /** Nothing more is delivered. Queries are still answered, since a peer that is closing waits for that. */
    void mute() {
        parser.muted = true;
    }

    long unheardNs() {
        if (failure != null) return 0;
        if (publication != null) return driver.pass.nowNs - outlet.heardNs;
        return obstacle != null && isConnecting() ? Long.MAX_VALUE : 0;
    }

    void fail(String reason) {
        if (failure == null) failure = reason;
    }

    /** Reports a failure once, and returns whether it did. Nothing that has arrived may be waiting. */
    boolean reportFailure(FrameSink to) {
        if (failure == null || closed) return false;
        closed = true;
        watch.close();
        if (!parser.muted) to.onBroken(peer, this + ": " + failure);
        mute();
        return true;
    }

    @Override
    public String toString() {
        return "aeron to " + address.getAddress().getHostAddress() + " port " + address.getPort();
    }

    private void onPeerGone(String reason) {
        peerKnows = true;
        fail(reason);
    }

    private boolean greet() {
        if (claim(FrameParser.HELLO, proof.length) == 0) return false;
        claim.buffer().putBytes(claim.offset() + HEADER_BYTES, proof);
        claim.commit();
        greeted = true;
        push();
        return true;
    }

    private boolean sendOwn(int kind, long word) {
        long frame = greeted ? claim(kind, 0) : 0;
        if (frame == 0) return false;
        Raw.putLong(frame, word);
        claim.commit();
        push();
        return true;
    }

    /** Returns the address of a new frame in the log, or 0 if there is no room. */
    private long claim(int kind, int bytes) {
        if (publication == null) return 0;
        long position = publication.tryClaim(HEADER_BYTES + bytes, claim);
        if (position == Publication.ADMIN_ACTION) position = publication.tryClaim(HEADER_BYTES + bytes, claim);
        if (position < 0) return 0;
        committedPosition = position;
        claim.reservedValue(kind);
        return claim.buffer().addressOffset() + claim.offset();
    }

    /** Has the driver send, and read nothing, until all is out or the peer's window is full. */
    private void push() {
        Pass pass = driver.pass;
        pass.readsData = false;
        pass.readsControl = false;
        for (int passes = 0; passes < PASSES_PER_SEND && holdsOutput(); passes++) {
            long before = outlet.sentPosition;
            driver.invoke();
            if (outlet.sentPosition == before) return;
        }
    }
}
