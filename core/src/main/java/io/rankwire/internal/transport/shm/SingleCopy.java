package io.rankwire.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.internal.memory.Allocator;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.internal.os.ProcessMemory;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.RemoteMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Has the kernel copy between this process and one peer, where a trial shows that it will. */
final class SingleCopy implements RemoteMemory {
    /** One call copies no more than this, so that other traffic gets its turn. */
    private static final long PIECE_BYTES = 2 << 20;

    private final ProcessMemory memory = new ProcessMemory();
    private final int self = ProcessMemory.ownId();
    private final int process;
    private final CopyGate gate;

    private SingleCopy(int process, CopyGate gate) {
        this.process = process;
        this.gate = gate;
    }

    /**
     * Reads a word that the peer published and writes it back. Security modules and system-call filters may deny either,
     * and in another process namespace the id means another process, so nothing short of doing it tells.
     */
    static Optional<RemoteMemory> probe(int process, long address, long expected, CopyGate gate) {
        var copy = new SingleCopy(process, gate);
        if (!gate.enter(copy.self)) return Optional.empty();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment word = arena.allocate(JAVA_LONG);
            boolean works = copy.memory.read(process, word.address(), address, Long.BYTES) == Long.BYTES
                    && Raw.getLong(word.address()) == expected
                    && copy.memory.write(process, word.address(), address, Long.BYTES) == Long.BYTES;
            return works ? Optional.of(copy) : Optional.empty();
        } finally {
            gate.leave(copy.self);
        }
    }

    @Override
    public Mover mover() {
        return Mover.PROCESSOR;
    }

    @Override
    public long worthwhileBytes() {
        return Allocator.LONG_BYTES;
    }

    @Override
    public long expose(Buffer buffer, long offset, long bytes) {
        return 0;
    }

    @Override
    public void deregister(long key) {}

    @Override
    public long write(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        return copy(local.address() + offset, remoteAddress, bytes, true, completion);
    }

    @Override
    public long read(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        return copy(local.address() + offset, remoteAddress, bytes, false, completion);
    }

    /** A rank that is shut out starts nothing, until it hears what became of its peer. */
    private long copy(long local, long remote, long bytes, boolean write, Completion completion) {
        if (!gate.enter(self)) return 0;
        long piece = Math.min(bytes, PIECE_BYTES);
        long copied;
        try {
            copied = write ? memory.write(process, local, remote, piece) : memory.read(process, local, remote, piece);
        } finally {
            gate.leave(self);
        }
        String error = null;
        if (copied != piece) {
            String reason = copied < 0 ? Libc.describe(Libc.errno()) : "part of the memory is not mapped";
            error = "the kernel's copy with process " + process + " failed: " + reason;
        }
        completion.moved(this, piece, error);
        return piece;
    }
}
