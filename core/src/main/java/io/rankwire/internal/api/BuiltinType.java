package io.rankwire.internal.api;

import io.rankwire.DataType;
import io.rankwire.internal.memory.ElementType;

/** The API's name for an element type. */
public record BuiltinType(ElementType element) implements DataType {
    static ElementType elementOf(DataType type) {
        return ((BuiltinType) Arguments.required(type, "type")).element;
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
