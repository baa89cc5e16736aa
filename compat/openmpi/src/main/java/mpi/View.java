package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Tiling;
import java.util.Locale;

/**
 * How a rank sees a file. Programs count in units of the elementary type, and all else in the bytes that the view shows.
 *
 * @param portable whether the representation is {@code external32}, which has Java's sizes and is big-endian
 */
record View(Tiling tiling, long unitBytes, boolean portable) {
    static View of(long displacement, Datatype unit, Datatype tile, String representation) {
        long unitBytes = Datatype.of(unit).committed().size;
        ErrorClass.TYPE.require(unitBytes > 0, "the elementary type of a view must have data");
        ErrorClass.ARG.require(
                Datatype.of(tile).committed().size % unitBytes == 0,
                "the type of a view must be a whole number of its elementary type");
        boolean portable = switch (String.valueOf(representation).toLowerCase(Locale.ROOT)) {
            case "native", "internal" -> false;
            case "external32" -> true;
            default ->
                throw ErrorClass.UNSUPPORTED_DATAREP.fault(
                        "the representation is " + representation + "; it must be native, internal or external32");
        };
        return new View(new Tiling(displacement, Datatype.of(tile).committed()), unitBytes, portable);
    }

    long positionOf(long units) {
        if (units < 0) throw ErrorClass.ARG.fault("the offset is " + units + "; it must be from 0");
        return Math.multiplyExact(units, unitBytes);
    }

    /** The position after a seek from the current one. */
    long seek(OpenFile file, long current, long units, int whence) {
        long origin = switch (whence) {
            case MPI.SEEK_SET -> 0;
            case MPI.SEEK_CUR -> current / unitBytes;
            case MPI.SEEK_END -> Math.ceilDiv(tiling.endOf(file.size()), unitBytes);
            default -> throw ErrorClass.ARG.fault("a seek is from SEEK_SET, SEEK_CUR or SEEK_END, not " + whence);
        };
        return positionOf(Math.addExact(origin, units));
    }
}
