package io.rankwire.internal.api.codec;

import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one declared type lie in bytes. Both ends know the type, so no class is ever named. Immutable once it
 * is built.
 *
 * <pre>
 * a primitive           its bytes, in the machine's order
 * anything else         a head, which is 0 for null, and then:
 *   a box, a record       head 1; the primitive, or the components in order
 *   an enum               head 1 + the ordinal
 *   a sealed interface    head 1 + the index of the class, by name; the value
 *   a string              head 1 + twice the length, + 1 more unless it is Latin-1; one byte for each char, or two
 *   any other             head 1 + the count; the elements, or keys and values by turns
 * </pre>
 *
 * A head is a number in groups of 7 bits, lowest first. So every value takes at least a byte.
 */
interface Format {
    void write(Output out, @Nullable Object value) throws IOException;

    @Nullable
    Object read(Input in) throws IOException;

    /** Adds all that two ranks must agree on. A type that has been {@code seen} gives only its name. */
    void define(StringBuilder text, Set<Object> seen);
}
