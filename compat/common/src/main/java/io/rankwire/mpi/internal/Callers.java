package io.rankwire.mpi.internal;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Objects;

/** Finds the program's own frames on this thread's stack. A program may be in a package named {@code mpi} too. */
public final class Callers {
    private Callers() {}

    /** The line that has called the dialect of which {@code library} is a class. */
    public static String place(Class<?> library) {
        List<StackFrame> frames = frames(library);
        if (frames.isEmpty()) return "an unknown place";
        StackFrame frame = frames.getFirst();
        return new StackTraceElement(
                        frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                .toString();
    }

    /** The name of the outermost class. */
    public static String program(Class<?> library) {
        List<StackFrame> frames = frames(library);
        return frames.isEmpty() ? "java" : frames.getLast().getClassName();
    }

    private static List<StackFrame> frames(Class<?> library) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> isProgram(frame.getDeclaringClass(), library))
                        .toList());
    }

    private static boolean isProgram(Class<?> type, Class<?> library) {
        String name = type.getName();
        if (name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("io.rankwire.internal."))
            return false;
        if (type.getPackageName().equals(Callers.class.getPackageName())) return false;
        return !type.getPackageName().equals(library.getPackageName())
                || !Objects.equals(
                        type.getProtectionDomain().getCodeSource(),
                        library.getProtectionDomain().getCodeSource());
    }
}
