package io.rankwire.internal.messaging;

import io.rankwire.spi.FrameSink;

/** Passes each frame to the part of the protocol that it is for. A frame that makes no sense costs its peer. */
final class Dispatcher implements FrameSink {
    private final Engine engine;

    Dispatcher(Engine engine) {
        this.engine = engine;
    }

    @Override
    public boolean onFrame(int rank, long word0, long word1, long word2, long address, int bytes) {
        Peer peer = engine.peer(rank);
        int kind = Wire.kind(word0);
        if (peer.departure != null || peer.babbling) return true;
        if (engine.isClosing() && kind != Wire.GOODBYE && kind != Wire.FAREWELL) return true;
        engine.callerCanGoOn = false;
        if (kind == Wire.EAGER && isEnvelope(peer, word0) && bytes <= Wire.eagerBytes(word0)) {
            engine.inbound.onEager(peer, word0, word1, word2, address, bytes);
        } else if (!dispatch(peer, kind, word0, word1, word2, address, bytes)) {
            peer.babbling = true;
            engine.departures.onBroken(rank, "it sent a frame of kind " + kind + " that breaks the protocol");
        }
        return !engine.callerCanGoOn;
    }

    @Override
    public void onBroken(int rank, String reason) {
        engine.departures.onBroken(rank, reason);
    }

    private boolean dispatch(Peer peer, int kind, long word0, long word1, long word2, long address, int bytes) {
        Rendezvous rendezvous = engine.rendezvous;
        if (Wire.isCountedControl(kind)) peer.controlsReceived++;
        switch (kind) {
            case Wire.MORE -> {
                if (bytes > peer.eagerBytes - peer.eagerReceived) return false;
                engine.inbound.onMore(peer, address, bytes);
            }
            case Wire.ANNOUNCE -> {
                if (bytes != Wire.ANNOUNCE_BYTES || !isEnvelope(peer, word0)) return false;
                engine.inbound.onAnnounce(peer, word0, word1, word2, address);
            }
            case Wire.CLEAR -> {
                return bytes >= Wire.CLEAR_KEYS_OFFSET && rendezvous.onClear(peer, word1, word2, address, bytes);
            }
            case Wire.DATA -> {
                return rendezvous.onBytes(peer, word1, word2, address, bytes, false);
            }
            case Wire.WROTE, Wire.SPOILED -> {
                if (word1 != 0) return rendezvous.onBytes(peer, word1, 0, 0, word2, kind == Wire.SPOILED);
                engine.inbound.onEagerSpoiled(peer);
            }
            case Wire.READ -> {
                return rendezvous.onReadByPeer(peer, word1);
            }
            case Wire.WITHDRAWN -> {
                return rendezvous.onWithdrawn(peer, word1, word2 != 0);
            }
            case Wire.WITHDRAW -> engine.inbound.onWithdraw(peer, word1, word2 != 0);
            case Wire.CLAIMED -> {
                return rendezvous.onClaimed(peer, word1);
            }
            case Wire.OFFER -> {
                if (bytes != Wire.OFFER_BYTES) return false;
                engine.offers.onOffer(peer, word1, word2, address);
            }
            case Wire.DECLINE -> {
                return rendezvous.onDecline(peer, word1, word2 != 0);
            }
            case Wire.WANT -> {
                if (peer.held != null) peer.held.onWant(word1);
            }
            case Wire.FIRST -> engine.offers.onFirst(peer, word1);
            case Wire.RESUME -> engine.offers.forget(peer);
            case Wire.CREDIT -> engine.outbound.onCredit(peer, word1);
            case Wire.NOTICE, Wire.QUERY -> engine.contexts.deliver((int) word1, peer.rank, word2, address, bytes);
            case Wire.GOODBYE -> engine.departures.onGoodbye(peer, word1, word2 != 0);
            case Wire.FAREWELL -> peer.farewellDue = false;
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Whether an envelope is the next that was sent, and follows the whole of the one before. */
    private static boolean isEnvelope(Peer peer, long word0) {
        return peer.eagerReceived == peer.eagerBytes && Wire.hasSequence(word0, peer.envelopesReceived++);
    }
}
