package io.rankwire.internal.api.span;

import io.rankwire.Op;
import io.rankwire.internal.reduce.Operator;

/** The API's name for a built-in operator. */
public record BuiltinOp(Operator operator) implements Op {
    @Override
    public Op commutative() {
        return this;
    }

    @Override
    public String toString() {
        return operator.name();
    }
}
