package io.rankwire.internal.hosting;

import java.io.PrintStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@code System.out} or {@code System.err}, and passes each call to the stream of the rank that makes it. It
 * takes no lock, so ranks do not wait for each other here.
 */
final class DividedOutput extends PrintStream {
    private enum Action {
        PRINT,
        PRINT_LINE,
        WRITE,
        FLUSH,
        CLOSE
    }

    private static final byte[] NO_BYTES = {};

    /** For threads of no rank. */
    private final RankStream jvms;

    private final boolean error;

    DividedOutput(PrintStream jvms, boolean error) {
        super(jvms, false, jvms.charset());
        this.jvms = new RankStream(jvms);
        this.error = error;
    }

    private RankStream callers() {
        HostedRank rank = HostedRank.current();
        return rank == null ? jvms : error ? rank.err : rank.out;
    }

    private void pass(Action action, @Nullable String text, byte[] bytes, int offset, int length) {
        RankStream stream = callers();
        PrintStream target = stream.enter();
        try {
            switch (action) {
                case PRINT -> target.print(text);
                case PRINT_LINE -> target.println(text);
                case WRITE -> target.write(bytes, offset, length);
                case FLUSH -> target.flush();
                case CLOSE -> target.close();
            }
        } finally {
            stream.leave(target);
        }
    }

    @Override
    public void print(@Nullable String text) {
        pass(Action.PRINT, text, NO_BYTES, 0, 0);
    }

    @Override
    public void println(@Nullable String text) {
        pass(Action.PRINT_LINE, text, NO_BYTES, 0, 0);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        pass(Action.WRITE, null, bytes, offset, length);
    }

    @Override
    public void flush() {
        pass(Action.FLUSH, null, NO_BYTES, 0, 0);
    }

    @Override
    public void close() {
        pass(Action.CLOSE, null, NO_BYTES, 0, 0);
    }

    @Override
    public boolean checkError() {
        return callers().get().checkError();
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    @SuppressWarnings("AnnotateFormatMethod") // The format is the program's.
    public PrintStream format(String format, @Nullable Object... arguments) {
        print(String.format(format, arguments));
        return this;
    }

    @Override
    @SuppressWarnings("AnnotateFormatMethod")
    public PrintStream format(@Nullable Locale locale, String format, @Nullable Object... arguments) {
        print(String.format(locale, format, arguments));
        return this;
    }

    @Override
    public void println() {
        println("");
    }

    @Override
    public void print(boolean value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(int value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(long value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(float value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(double value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char[] value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(@Nullable Object value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(boolean value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(char value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(int value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(long value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(float value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(double value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(@Nullable Object value) {
        println(String.valueOf(value));
    }
}
