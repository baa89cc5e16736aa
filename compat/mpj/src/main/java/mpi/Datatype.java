package mpi;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.LayoutBuilder;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Misfit;
import io.rankwire.mpi.internal.TypeHandle;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The layout of one item in an array. All its elements have one type, and its measures count those. */
public final class Datatype {
    /** MPJ Express's code for the type of the elements. */
    public final int baseType;

    final TypeHandle handle;

    /** Absent if it has no elements. */
    final @Nullable Basic basic;

    private final int unitBytes;
    private final Class<?> arrayClass;

    Datatype(Basic basic) {
        this(TypeHandle.predefined(Layout.of(basic)), basic);
    }

    Datatype(TypeHandle handle, @Nullable Basic basic) {
        this.handle = handle;
        this.basic = basic;
        unitBytes = basic == null ? 1 : basic.first.bytes();
        arrayClass = basic == null || basic == Basic.PACKED ? Object.class : Memory.arrayClass(basic);
        baseType = switch (basic) {
            case null -> handle.isNull() ? 0 : -1;
            case PACKED -> 9;
            case OBJECT -> 12;
            default ->
                1
                        + List.of(
                                        byte[].class,
                                        char[].class,
                                        short[].class,
                                        boolean[].class,
                                        int[].class,
                                        long[].class,
                                        float[].class,
                                        double[].class)
                                .indexOf(arrayClass);
        };
    }

    public int getType() {
        return baseType;
    }

    /** {@return the bytes of data in an item, or 0 for objects and packed data} */
    public int getByteSize() {
        return basic == Basic.OBJECT || basic == Basic.PACKED ? 0 : Size() * unitBytes;
    }

    public int Extent() throws MPIException {
        return inUnits(checked(this).extent);
    }

    public int Size() throws MPIException {
        return inUnits(checked(this).size);
    }

    public int Lb() throws MPIException {
        return inUnits(checked(this).lower);
    }

    public int Ub() throws MPIException {
        return Lb() + Extent();
    }

    /** Does nothing: as in MPJ Express, a datatype can be used from the start. */
    public void Commit() throws MPIException {}

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> LayoutBuilder.contiguous(count, old));
    }

    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> LayoutBuilder.vector(count, blocklength, stride * old.extent, old));
    }

    /** Does as {@link #Vector}, with a stride in elements. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> LayoutBuilder.vector(count, blocklength, (long) stride * oldtype.unitBytes, old));
    }

    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> LayoutBuilder.indexed(blocklengths, displacements, old.extent, old));
    }

    /** Does as {@link #Indexed}, with displacements in elements. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return derive(oldtype, old -> LayoutBuilder.indexed(blocklengths, displacements, oldtype.unitBytes, old));
    }

    /** Joins blocks whose types have the same elements, or are {@link MPI#LB} or {@link MPI#UB}. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        return MPI.get(() -> {
            List<Layout> layouts = Arrays.stream(types).map(Datatype::checked).toList();
            List<Datatype> withData =
                    Arrays.stream(types).filter(type -> type.basic != null).toList();
            ErrorClass.TYPE.require(
                    withData.stream().map(Datatype::getType).distinct().count() <= 1,
                    "the types of a struct must all have elements of one type");
            Datatype model = withData.isEmpty() ? MPI.LB : withData.getFirst();
            return derive(model, _ -> LayoutBuilder.struct(blocklengths, displacements, model.unitBytes, layouts));
        });
    }

    /** Never throws, since MPI lets a buffer be anything on the ranks that do not use it. */
    static Items items(@Nullable Object buffer, int offset, int count, @Nullable Datatype type) {
        Datatype known = type == null ? MPI.NULL : type;
        return new Items(known.orMisfit(buffer), (long) offset * known.unitBytes, count, known.handle);
    }

    static boolean isObjects(@Nullable Datatype type) {
        return type != null && type.basic == Basic.OBJECT;
    }

    static Layout checked(@Nullable Datatype type) {
        return MPI.get((type == null ? MPI.NULL : type).handle::layout);
    }

    private static Datatype derive(Datatype old, Function<Layout, Layout> constructor) {
        return new Datatype(TypeHandle.predefined(MPI.get(() -> constructor.apply(checked(old)))), old.basic);
    }

    private @Nullable Object orMisfit(@Nullable Object buffer) {
        if (buffer == null || buffer.getClass() == arrayClass) return buffer;
        return arrayClass.isInstance(buffer) || buffer instanceof Buffer
                ? buffer
                : new Misfit(buffer.getClass(), arrayClass);
    }

    private int inUnits(long bytes) {
        return MPI.get(() -> Math.toIntExact(bytes / unitBytes));
    }
}
