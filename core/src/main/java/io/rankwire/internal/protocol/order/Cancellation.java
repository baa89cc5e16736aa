package io.rankwire.internal.protocol.order;

import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Send;

/** The wait for a receiver's answer to the cancelling of a send: it is withdrawn, or has been matched or claimed. */
final class Cancellation extends Operation {
    private final Send send;

    Cancellation(Send send) {
        this.send = send;
    }

    @Override
    public String describe() {
        return "cancel of " + send.describe();
    }
}
