package io.rankwire.internal.api.codec;

import io.rankwire.Received;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A value with its envelope. */
public record ReceivedValue<T>(@Nullable T content, int source, int tag) implements Received<T> {
    @Override
    public T value() {
        if (content == null) throw new NoSuchElementException("there is no value from rank " + source);
        return content;
    }
}
