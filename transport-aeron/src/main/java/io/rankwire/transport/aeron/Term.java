package io.rankwire.transport.aeron;

import io.rankwire.internal.os.BulkCopy;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A third of a log, which the C library fills and clears.
 *
 * <p>Both ends' drivers clear every byte that has passed, and the receiver's first copies it in. By then a term has left the
 * cache, and the JVM's own loops fetch each line just to overwrite it.
 */
final class Term extends UnsafeBuffer {
    Term(ByteBuffer mapping, int offset, int bytes) {
        super(mapping, offset, bytes);
    }

    @Override
    public void setMemory(int index, int length, byte value) {
        boundsCheck(index, length);
        if (BulkCopy.suits(length)) BulkCopy.fill(addressOffset() + index, length, value);
        else super.setMemory(index, length, value);
    }

    @Override
    public void putBytes(int index, DirectBuffer source, int sourceIndex, int length) {
        if (!BulkCopy.suits(length) || source.byteArray() != null) {
            super.putBytes(index, source, sourceIndex, length);
            return;
        }
        boundsCheck(index, length);
        source.boundsCheck(sourceIndex, length);
        if (!BulkCopy.copy(source.addressOffset() + sourceIndex, addressOffset() + index, length))
            super.putBytes(index, source, sourceIndex, length);
    }
}
