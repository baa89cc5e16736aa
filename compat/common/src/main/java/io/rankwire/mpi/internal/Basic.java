package io.rankwire.mpi.internal;

import io.rankwire.DataType;
import org.jspecify.annotations.Nullable;

/** The predefined datatypes of both dialects. */
@SuppressWarnings("ImmutableEnumChecker") // A DataType is immutable.
public enum Basic {
    BYTE(DataType.BYTE),
    /** Open MPI's {@code BYTE}, which compares without a sign. */
    UNSIGNED_BYTE(DataType.BYTE),
    CHAR(DataType.CHAR),
    SHORT(DataType.SHORT),
    BOOLEAN(DataType.BOOLEAN),
    INT(DataType.INT),
    LONG(DataType.LONG),
    FLOAT(DataType.FLOAT),
    DOUBLE(DataType.DOUBLE),
    PACKED(DataType.BYTE),
    /** Laid out as one byte for each object. */
    OBJECT(DataType.BYTE),
    SHORT2(DataType.SHORT, DataType.SHORT),
    INT2(DataType.INT, DataType.INT),
    LONG2(DataType.LONG, DataType.LONG),
    FLOAT2(DataType.FLOAT, DataType.FLOAT),
    DOUBLE2(DataType.DOUBLE, DataType.DOUBLE),
    SHORT_INT(DataType.SHORT, DataType.INT),
    LONG_INT(DataType.LONG, DataType.INT),
    FLOAT_INT(DataType.FLOAT, DataType.INT),
    DOUBLE_INT(DataType.DOUBLE, DataType.INT),
    FLOAT_COMPLEX(DataType.FLOAT, DataType.FLOAT),
    DOUBLE_COMPLEX(DataType.DOUBLE, DataType.DOUBLE);

    public final DataType first;

    /** The index of a pair, or the imaginary part. */
    final @Nullable DataType second;

    Basic(DataType first) {
        this(first, null);
    }

    Basic(DataType first, @Nullable DataType second) {
        this.first = first;
        this.second = second;
    }

    boolean isComplex() {
        return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
    }

    boolean isPair() {
        return second != null && !isComplex();
    }

    boolean isFloating() {
        return first.equals(DataType.FLOAT) || first.equals(DataType.DOUBLE);
    }

    /** Whether it is a pair of two types. */
    public boolean isMixed() {
        return second != null && !second.equals(first);
    }

    /** The type of a pair's value. */
    Basic scalar() {
        return isPair() ? valueOf(first.toString()) : this;
    }

    /** Without padding. */
    int bytes() {
        return first.bytes() + (second == null ? 0 : second.bytes());
    }
}
