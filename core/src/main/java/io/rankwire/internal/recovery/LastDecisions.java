package io.rankwire.internal.recovery;

import java.nio.ByteBuffer;
import java.util.SequencedCollection;
import java.util.zip.CRC32C;

/**
 * What a rank that closes its job leaves behind of its decisions, since it answers nobody afterwards. All ranks get it,
 * so a checksum stands for each list. That only has to tell apart the few proposals of one agreement.
 *
 * <pre>
 * | its id of the communicator 4 | topic 8 | number 4 | checksum 4 |  for each series, the latest first
 * </pre>
 */
final class LastDecisions {
    /** A member that is still in an older series has been left behind by this many on other communicators. */
    private static final int MAX_SERIES = 32;

    private static final int ENTRY_BYTES = 20;

    /** What they say of a proposal. */
    enum Verdict {
        NONE,
        DECIDED,
        /** Another list was decided, or a later agreement. */
        OVERRULED
    }

    private LastDecisions() {}

    /** {@code decisions} has the latest last. An empty list is a failure to decide, and so says nothing. */
    static byte[] encode(SequencedCollection<AgreementMessage> decisions) {
        ByteBuffer out = ByteBuffer.allocate(Math.min(MAX_SERIES, decisions.size()) * ENTRY_BYTES);
        for (AgreementMessage decision : decisions.reversed()) {
            if (!out.hasRemaining()) break;
            if (!decision.body().hasRemaining()) continue;
            out.putInt(decision.to()).putLong(decision.topic()).putInt(decision.number());
            out.putInt(checksum(decision.body()));
        }
        byte[] bytes = new byte[out.position()];
        out.get(0, bytes);
        return bytes;
    }

    /** {@code id} is the closed rank's for the communicator. */
    static Verdict on(byte[] encoded, int id, long topic, int number, ByteBuffer proposal) {
        for (ByteBuffer in = ByteBuffer.wrap(encoded); in.hasRemaining(); ) {
            int theirId = in.getInt();
            long theirTopic = in.getLong();
            int theirNumber = in.getInt();
            int checksum = in.getInt();
            if (theirId != id || theirTopic != topic || theirNumber < number) continue;
            return theirNumber == number && checksum == checksum(proposal) ? Verdict.DECIDED : Verdict.OVERRULED;
        }
        return Verdict.NONE;
    }

    private static int checksum(ByteBuffer list) {
        var crc = new CRC32C();
        crc.update(list.duplicate());
        return (int) crc.getValue();
    }
}
