package io.rankwire.internal.api.span;

import io.rankwire.DataType;
import io.rankwire.internal.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** The API's name for an element type. */
public record BuiltinType(ElementType element) implements DataType {
    public static ElementType elementOf(DataType type) {
        return ((BuiltinType) Arguments.required(type, "type")).element;
    }

    /** A record's own methods would cost a cold JVM tens of milliseconds. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BuiltinType type && type.element == element;
    }

    @Override
    public int hashCode() {
        return element.ordinal();
    }

    @Override
    public int bytes() {
        return element.bytes();
    }

    @Override
    public String toString() {
        return element.name();
    }
}
