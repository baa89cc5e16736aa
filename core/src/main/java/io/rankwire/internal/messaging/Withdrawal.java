package io.rankwire.internal.messaging;

/** The wait for a receiver's answer to the cancelling of a send: it is withdrawn, or has been matched or claimed. */
final class Withdrawal extends Operation {
    private final Send send;

    Withdrawal(Send send) {
        this.send = send;
    }

    @Override
    public String describe() {
        return "cancel of " + send.describe();
    }
}
