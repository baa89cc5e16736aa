package io.rankwire.internal.protocol;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.protocol.lifecycle.Departures;
import io.rankwire.internal.protocol.order.Inbound;
import io.rankwire.internal.protocol.order.Outbound;
import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.spi.FrameSink;

/** Passes each frame to the protocol that it is for. A frame that makes no sense costs its peer. */
final class Dispatcher implements FrameSink {
    private final Peers peers;
    private final Departures departures;
    private final Agenda agenda;

    Dispatcher(Peers peers, Departures departures, Agenda agenda) {
        this.peers = peers;
        this.departures = departures;
        this.agenda = agenda;
    }

    @Override
    public boolean onFrame(int rank, long word0, long word1, long word2, long address, int bytes) {
        Peer peer = peers.get(rank);
        Connection from = peer.connection;
        int kind = Wire.kind(word0);
        if (from.departure != null || from.babbling) return true;
        if (agenda.isClosing() && kind != Wire.GOODBYE && kind != Wire.FAREWELL) return true;
        agenda.callerCanGoOn = false;
        if (kind == Wire.EAGER && peer.inbound.acceptsEnvelope(word0) && bytes <= Wire.eagerBytes(word0)) {
            peer.inbound.eager.onEager(word0, word1, word2, address, bytes);
        } else if (!dispatch(peer, kind, word0, word1, word2, address, bytes)) {
            from.babbling = true;
            departures.onBroken(rank, "it sent a frame of kind " + kind + " that breaks the protocol");
        }
        return !agenda.callerCanGoOn;
    }

    @Override
    public void onBroken(int rank, String reason) {
        departures.onBroken(rank, reason);
    }

    private boolean dispatch(Peer peer, int kind, long word0, long word1, long word2, long address, int bytes) {
        Inbound inbound = peer.inbound;
        Outbound outbound = peer.outbound;
        int rank = peer.connection.rank;
        if (Wire.isCountedControl(kind)) peer.connection.controlsReceived++;
        switch (kind) {
            case Wire.MORE -> {
                if (bytes > inbound.eager.missingBytes()) return false;
                inbound.eager.onMore(address, bytes);
            }
            case Wire.REQUEST_TO_SEND -> {
                if (bytes != Wire.REQUEST_BYTES || !inbound.acceptsEnvelope(word0)) return false;
                inbound.onRequestToSend(word0, word1, word2, address);
            }
            case Wire.CLEAR_TO_SEND, Wire.WITHDRAWN, Wire.CLAIMED, Wire.DECLINE -> {
                return outbound.onAnswer(kind, word1, word2, address, bytes);
            }
            case Wire.DATA -> {
                return inbound.rendezvous.onBytes(word1, word2, address, bytes, false);
            }
            case Wire.WROTE, Wire.FAILED -> {
                if (word1 != 0) return inbound.rendezvous.onBytes(word1, 0, 0, word2, kind == Wire.FAILED);
                inbound.eager.onFailed();
            }
            case Wire.READ -> {
                return outbound.rendezvous.onRead(word1);
            }
            case Wire.GRANT -> outbound.rendezvous.onGrant(word1, word2);
            case Wire.WITHDRAW -> inbound.onWithdraw(word1, word2 != 0);
            case Wire.OFFER, Wire.FIRST, Wire.RESUME -> {
                if (bytes != (kind == Wire.OFFER ? Wire.OFFER_BYTES : 0)) return false;
                inbound.onHeld(kind, word1, word2, address);
            }
            case Wire.WANT -> outbound.onWant(word1);
            case Wire.CREDIT, Wire.LOAN -> {
                if (kind == Wire.LOAN) outbound.allowance.onLoan(word1);
                else outbound.allowance.onCredit(word1);
                outbound.stir();
            }
            case Wire.BORROW -> peers.credit.onBorrow(rank, word1);
            case Wire.RECLAIM -> outbound.allowance.onReclaim();
            case Wire.REPAYMENT -> {
                return peers.credit.onRepayment(rank, word1);
            }
            case Wire.NOTICE, Wire.QUERY -> peers.contexts.deliver((int) word1, rank, word2, address, bytes);
            case Wire.GOODBYE -> departures.onGoodbye(rank, word1, word2 != 0);
            case Wire.FAREWELL -> departures.onFarewell(rank);
            default -> {
                return false;
            }
        }
        return true;
    }
}
