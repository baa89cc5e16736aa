package io.rankwire.mpi.internal;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.TruncatedMessageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** The error classes of MPI that these packages raise, with Open MPI's numbers. */
public enum ErrorClass {
    BUFFER(1),
    COUNT(2),
    TYPE(3),
    TAG(4),
    COMM(5),
    RANK(6),
    REQUEST(7),
    ROOT(8),
    GROUP(9),
    OP(10),
    TOPOLOGY(11),
    DIMS(12),
    ARG(13),
    TRUNCATE(15),
    OTHER(16),
    IN_STATUS(18),
    ACCESS(20),
    AMODE(21),
    ASSERT(22),
    BAD_FILE(23),
    DISP(26),
    FILE_EXISTS(28),
    FILE(30),
    INFO_KEY(31),
    INFO_NOKEY(32),
    INFO_VALUE(33),
    INFO(34),
    IO(35),
    KEYVAL(36),
    LOCKTYPE(37),
    NAME(38),
    NOT_SAME(40),
    NO_SPACE(41),
    NO_SUCH_FILE(42),
    PORT(43),
    QUOTA(44),
    READ_ONLY(45),
    RMA_SYNC(47),
    SERVICE(48),
    SIZE(49),
    SPAWN(50),
    UNSUPPORTED_DATAREP(51),
    UNSUPPORTED_OPERATION(52),
    WIN(53),
    RMA_RANGE(68);

    public final int code;

    ErrorClass(int code) {
        this.code = code;
    }

    public Fault fault(String message) {
        return new Fault(this, message);
    }

    /** Throws unless a rule holds. */
    public void require(boolean rule, String otherwise) {
        if (!rule) throw fault(otherwise);
    }

    public static ErrorClass of(RuntimeException failure) {
        return switch (failure) {
            case Fault fault -> fault.errorClass;
            case UncheckedIOException unchecked -> of(unchecked.getCause());
            case InvalidPathException _ -> BAD_FILE;
            case TruncatedMessageException _ -> TRUNCATE;
            case CollectiveMismatchException _ -> NOT_SAME;
            case IllegalArgumentException _,
                    NullPointerException _,
                    IndexOutOfBoundsException _,
                    ArithmeticException _ -> ARG;
            default -> OTHER;
        };
    }

    /** The JDK has classes for few of the system's errors, and gives the others as text. */
    private static ErrorClass of(@Nullable IOException failure) {
        String text = String.valueOf(failure instanceof FileSystemException named ? named.getReason() : failure);
        return switch (failure) {
            case NoSuchFileException _ -> NO_SUCH_FILE;
            case FileAlreadyExistsException _ -> FILE_EXISTS;
            case AccessDeniedException _ -> ACCESS;
            case null, default -> {
                if (text.contains("No space left")) yield NO_SPACE;
                if (text.contains("quota exceeded")) yield QUOTA;
                if (text.contains("Read-only file system")) yield READ_ONLY;
                yield text.matches("(?s).*(not a regular file|Not a directory|name too long).*") ? BAD_FILE : IO;
            }
        };
    }
}
