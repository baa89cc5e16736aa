package io.rankwire.internal.api.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What is wrong with a value or its bytes, in words that need no class's name before them. */
final class CodecException extends IOException {
    private static final long serialVersionUID = 1;

    CodecException(String problem) {
        super(problem);
    }

    CodecException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }

    /** How any exception reads in a message. */
    static String reasonOf(Exception e) {
        return e instanceof CodecException ? String.valueOf(e.getMessage()) : e.toString();
    }
}
