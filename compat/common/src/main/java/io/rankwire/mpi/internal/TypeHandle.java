package io.rankwire.mpi.internal;

import org.jspecify.annotations.Nullable;

/** A datatype's life: made, committed, freed. */
public final class TypeHandle {
    private final boolean predefined;
    private @Nullable Layout layout;
    private boolean committed;

    private TypeHandle(@Nullable Layout layout, boolean predefined, boolean committed) {
        this.layout = layout;
        this.predefined = predefined;
        this.committed = committed;
    }

    /** Without a layout it is the null datatype. */
    public static TypeHandle predefined(@Nullable Layout layout) {
        return new TypeHandle(layout, true, true);
    }

    public static TypeHandle derived(Layout layout) {
        return new TypeHandle(layout, false, false);
    }

    public TypeHandle copy() {
        return new TypeHandle(layout(), false, committed);
    }

    /** As in Open MPI, it is committed if this one is. */
    public TypeHandle resized(long lower, long extent) {
        return new TypeHandle(layout().resized(lower, extent), false, committed);
    }

    public Layout layout() {
        if (layout == null) throw ErrorClass.TYPE.fault("the datatype is null, or has been freed");
        return layout;
    }

    /** The layout, for communication. */
    public Layout committed() {
        ErrorClass.TYPE.require(
                committed, "the datatype is not committed; commit it before it is used in communication");
        return layout();
    }

    public void commit() {
        var _ = layout();
        committed = true;
    }

    public void free() {
        ErrorClass.TYPE.require(!predefined || isNull(), "a predefined datatype cannot be freed");
        layout = null;
    }

    public boolean isPredefined() {
        return predefined;
    }

    public boolean isNull() {
        return layout == null;
    }
}
