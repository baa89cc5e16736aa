package io.rankwire.internal.api.codec;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Message;
import io.rankwire.RankwireException;
import io.rankwire.Received;
import io.rankwire.Span;
import io.rankwire.Status;
import io.rankwire.TruncatedMessageException;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.RegionSpan;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into spans of one type and back. An array is sent from where it lies, and received where it will.
 *
 * @param room makes the memory for a value of so many elements
 */
public record ValueCodec<T>(DataType type, Viewer<T> viewer, IntFunction<Room<T>> room, long limitBytes)
        implements Codec<T> {
    private static final long DEFAULT_LIMIT = 1 << 30;
    private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

    /** Gives the span that stands for a value. */
    public interface Viewer<T> {
        Span view(T value) throws IOException;
    }

    /** Memory to receive into, and the way from there to the value. */
    public record Room<T>(Span span, Callable<T> value) {
        public T decode(int source) {
            try {
                return value.call();
            } catch (Exception e) {
                throw new RankwireException("cannot decode the value from rank " + source + ": " + e, e);
            }
        }
    }

    public static <T> Codec<T> ofBytes(Encoder<T> encoder, Decoder<T> decoder) {
        Arguments.required(encoder, "encoder");
        Arguments.required(decoder, "decoder");
        IntFunction<Room<T>> room = count -> {
            byte[] bytes = new byte[count];
            return new Room<>(Span.of(bytes), () -> decoder.decode(bytes));
        };
        return new ValueCodec<>(DataType.BYTE, value -> Span.of(encoder.encode(value)), room, DEFAULT_LIMIT);
    }

    public static <T> Codec<T> ofArray(IntFunction<T> create, Function<T, Span> view) {
        IntFunction<Room<T>> room = count -> {
            T array = create.apply(count);
            return new Room<>(view.apply(array), () -> array);
        };
        return new ValueCodec<>(view.apply(create.apply(0)).type(), view::apply, room, DEFAULT_LIMIT);
    }

    public static <T> ValueCodec<T> of(@Nullable Codec<T> codec) {
        return (ValueCodec<T>) Arguments.required(codec, "codec");
    }

    @Override
    public Codec<T> withLimit(long bytes) {
        if (bytes < 0) throw new IllegalArgumentException("the limit is " + bytes + "; it must be from 0");
        return new ValueCodec<>(type, viewer, room, Math.min(bytes, (long) MAX_ELEMENTS * type.bytes()));
    }

    public Span encode(@Nullable T value) {
        try {
            Span span = viewer.view(Arguments.required(value, "value"));
            if (span.bytes() > limitBytes)
                throw new IllegalArgumentException(tooLong("the value", span.bytes(), limitBytes));
            return span;
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot encode the value: " + e, e);
        }
    }

    public Room<T> roomFor(long bytes) {
        return room.apply((int) (bytes / type.bytes()));
    }

    /** A message that is no value of this codec's is used up all the same. */
    public Received<T> receive(Message message) {
        Status status = message.status();
        if (status.source() == Communicator.NO_RANK) return new ReceivedValue<>(null, status.source(), status.tag());
        String what = "recv: the message from rank " + status.source() + " with tag " + status.tag();
        if (status.bytes() <= limitBytes && status.bytes() % type.bytes() == 0) {
            Room<T> target = roomFor(message);
            message.recv(target.span);
            return new ReceivedValue<>(target.decode(status.source()), status.source(), status.tag());
        }
        discard(message);
        if (status.bytes() > limitBytes) throw new TruncatedMessageException(tooLong(what, status.bytes(), limitBytes));
        throw new RankwireException(what + " has " + status.bytes() + " bytes, which are no whole number of " + type);
    }

    /** A claimed message that nobody receives would keep its sender waiting for ever. */
    private Room<T> roomFor(Message message) {
        try {
            return roomFor(message.status().bytes());
        } catch (OutOfMemoryError e) {
            discard(message);
            throw e;
        }
    }

    private static void discard(Message message) {
        try {
            message.recv(RegionSpan.EMPTY);
        } catch (TruncatedMessageException asIntended) {
            // The caller has the better reason.
        }
    }

    public static String tooLong(String what, long bytes, long limitBytes) {
        return what + " has " + bytes + " bytes, past the codec's limit of " + limitBytes + "; see Codec.withLimit";
    }

    @Override
    public String toString() {
        return "Codec[" + type + ", up to " + limitBytes + " bytes]";
    }
}
