package mpi;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.LayoutBuilder;
import io.rankwire.mpi.internal.TypeHandle;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one item in a buffer. Constructors take byte displacements where MPI's do. Sizes, bounds and extents
 * are given back in elements of the type that it was made from, and in bytes for structs and pairs.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Datatype implements Freeable, Cloneable {
    private final TypeHandle handle;
    private final Attributes attributes = new Attributes(Datatype.class);

    /** The elements that its sizes count. */
    final Basic unit;

    /** Its name is that of the C type which Open MPI maps it to. */
    Datatype(Basic basic) {
        this(TypeHandle.predefined(Layout.of(basic)), basic == Basic.INT2 || basic.isMixed() ? Basic.BYTE : basic);
        attributes.name = "MPI_"
                + switch (basic) {
                    case UNSIGNED_BYTE, BOOLEAN -> "UINT8_T";
                    case CHAR -> "UINT16_T";
                    case SHORT, INT, LONG -> "INT" + basic.first.bytes() * Byte.SIZE + "_T";
                    case INT2 -> "2INT";
                    case FLOAT_COMPLEX -> "C_COMPLEX";
                    case DOUBLE_COMPLEX -> "C_DOUBLE_COMPLEX";
                    default -> basic;
                };
    }

    Datatype(TypeHandle handle, Basic unit) {
        this.handle = handle;
        this.unit = unit;
    }

    public int getLb() throws MPIException {
        return inUnits(checked(this).lower);
    }

    public int getExtent() throws MPIException {
        return inUnits(checked(this).extent);
    }

    public int getTrueLb() throws MPIException {
        return inUnits(checked(this).trueLower);
    }

    public int getTrueExtent() throws MPIException {
        return inUnits(checked(this).trueExtent);
    }

    public int getSize() throws MPIException {
        return inUnits(checked(this).size);
    }

    /** Allows it in communication. */
    public void commit() throws MPIException {
        Errors.WORLD.run(handle::commit);
    }

    @Override
    public void free() throws MPIException {
        Errors.WORLD.run(handle::free);
        attributes.clear();
    }

    public boolean isNull() {
        return handle.isNull();
    }

    @Override
    public Datatype clone() {
        return Errors.unchecked(this::dup);
    }

    public Datatype dup() throws MPIException {
        var copy = new Datatype(Errors.WORLD.get(handle::copy), unit);
        copy.attributes.inherit(attributes);
        copy.attributes.rename("Dup " + attributes.name);
        return copy;
    }

    /** One that can be freed apart from this, unless it is predefined. */
    Datatype detached() {
        return handle.isPredefined() ? this : new Datatype(handle.copy(), unit);
    }

    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(oldType, old -> LayoutBuilder.contiguous(count, old));
    }

    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> LayoutBuilder.vector(count, blockLength, stride * old.extent, old));
    }

    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> LayoutBuilder.vector(count, blockLength, stride, old));
    }

    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, old -> LayoutBuilder.indexed(blockLengths, displacements, old.extent, old));
    }

    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, old -> LayoutBuilder.indexed(blockLengths, displacements, 1, old));
    }

    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(
                MPI.BYTE,
                _ -> LayoutBuilder.struct(
                        blockLengths,
                        displacements,
                        1,
                        Arrays.stream(types).map(type -> of(type).layout()).toList()));
    }

    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return new Datatype(Errors.WORLD.get(() -> of(oldType).resized(lb, extent)), oldType.unit);
    }

    public void setName(String name) throws MPIException {
        Errors.WORLD.run(() -> attributes().rename(name));
    }

    public String getName() throws MPIException {
        return Errors.WORLD.get(() -> attributes().name);
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey(Datatype.class);
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(Datatype.class, keyval);
    }

    public void setAttr(int keyval, Object value) throws MPIException {
        Errors.WORLD.run(() -> attributes().set(keyval, value));
    }

    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Errors.WORLD.get(() -> attributes().get(keyval));
    }

    public void deleteAttr(int keyval) throws MPIException {
        Errors.WORLD.run(() -> attributes().delete(keyval));
    }

    static TypeHandle of(@Nullable Datatype type) {
        return (type == null ? MPI.DATATYPE_NULL : type).handle;
    }

    static Layout checked(Datatype type) throws MPIException {
        return Errors.WORLD.get(of(type)::layout);
    }

    private static Datatype derive(Datatype old, Function<Layout, Layout> constructor) throws MPIException {
        return new Datatype(TypeHandle.derived(Errors.WORLD.get(() -> constructor.apply(of(old).layout()))), old.unit);
    }

    private Attributes attributes() {
        var _ = handle.layout();
        return attributes;
    }

    private int inUnits(long bytes) {
        long units = bytes / unit.first.bytes();
        return units == (int) units ? (int) units : MPI.UNDEFINED;
    }
}
