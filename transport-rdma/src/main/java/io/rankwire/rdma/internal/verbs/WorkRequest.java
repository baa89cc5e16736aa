package io.rankwire.rdma.internal.verbs;

import org.jspecify.annotations.Nullable;

/** What to post to a queue pair. It may be filled in again as soon as it has been posted. */
public final class WorkRequest {
    /** The operations, with their numbers in verbs. */
    public enum Opcode {
        WRITE(0),
        SEND(2),
        READ(4);

        public final int code;

        Opcode(int code) {
            this.code = code;
        }
    }

    public long id;
    public Opcode opcode = Opcode.SEND;

    /** Whether success makes a completion. Failure always does. */
    public boolean signalled;

    /** Whether the bytes are copied while posting, so that they need no key. */
    public boolean inline;

    public long address;
    public int bytes;
    public int localKey;
    public long remoteAddress;
    public int remoteKey;

    /** Where a datagram goes. */
    public ProtectionDomain.@Nullable AddressHandle destination;

    public int destinationNumber;

    /** Starts a new request, which is signalled and not inline. */
    public WorkRequest of(Opcode opcode, long address, int bytes, int localKey) {
        this.opcode = opcode;
        this.address = address;
        this.bytes = bytes;
        this.localKey = localKey;
        signalled = true;
        inline = false;
        destination = null;
        return this;
    }

    public WorkRequest remote(long address, int key) {
        remoteAddress = address;
        remoteKey = key;
        return this;
    }

    public WorkRequest to(ProtectionDomain.AddressHandle port, int number) {
        destination = port;
        destinationNumber = number;
        return this;
    }
}
