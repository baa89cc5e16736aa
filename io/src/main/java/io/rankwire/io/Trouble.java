package io.rankwire.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** One rank's failure, in a form from which every rank can make an exception of the same class. */
record Trouble(Kind kind, String text) {
    /** The classes that callers tell apart. */
    enum Kind {
        MISSING,
        EXISTS,
        DENIED,
        END,
        ARGUMENT,
        OTHER
    }

    static Trouble of(Exception cause) {
        String reason = cause instanceof FileSystemException named ? named.getReason() : cause.getMessage();
        return switch (cause) {
            case NoSuchFileException _ ->
                new Trouble(Kind.MISSING, Objects.requireNonNullElse(reason, "no such file or folder"));
            case FileAlreadyExistsException _ -> new Trouble(Kind.EXISTS, "it exists already");
            case AccessDeniedException _ -> new Trouble(Kind.DENIED, "permission denied");
            case EOFException _ -> new Trouble(Kind.END, String.valueOf(reason));
            case IllegalArgumentException _ -> new Trouble(Kind.ARGUMENT, String.valueOf(reason));
            default -> new Trouble(Kind.OTHER, reason != null ? reason : cause.toString());
        };
    }

    /** Throws a wrong argument itself, since that is unchecked. */
    IOException toException(Path path, String where) {
        String file = path.toString();
        String reason = where + ": " + text;
        return switch (kind) {
            case MISSING -> new NoSuchFileException(file, null, reason);
            case EXISTS -> new FileAlreadyExistsException(file, null, reason);
            case DENIED -> new AccessDeniedException(file, null, reason);
            case END -> new EOFException(file + ": " + reason);
            case ARGUMENT -> throw new IllegalArgumentException(file + ": " + reason);
            case OTHER -> new FileSystemException(file, null, reason);
        };
    }
}
