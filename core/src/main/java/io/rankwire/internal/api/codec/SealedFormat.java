package io.rankwire.internal.api.codec;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A sealed interface's format: which of its permitted classes a value has, and then the value. */
final class SealedFormat implements Format {
    /** Filled in after the constructor, since one may hold this very type. */
    final Format[] formats;

    private final Class<?> type;
    private final List<Class<?>> permitted;

    SealedFormat(Class<?> type, List<Class<?>> permitted) {
        this.type = type;
        this.permitted = permitted;
        this.formats = new Format[permitted.size()];
    }

    @Override
    public void write(Output out, @Nullable Object value) throws IOException {
        if (value == null) {
            out.putNull();
            return;
        }
        Object checked = type.cast(value);
        int choice = 0;
        while (!permitted.get(choice).isInstance(checked)) choice++;
        out.putHead(choice);
        formats[choice].write(out, checked);
    }

    @Override
    public @Nullable Object read(Input in) throws IOException {
        int choice = in.getChoice(formats.length);
        return choice == Input.NULL ? null : formats[choice].read(in);
    }

    @Override
    public void define(StringBuilder text, Set<Object> seen) {
        text.append(type.getSimpleName());
        if (!seen.add(this)) return;
        for (int i = 0; i < formats.length; i++) formats[i].define(text.append(i == 0 ? "{" : " | "), seen);
        text.append('}');
    }
}
