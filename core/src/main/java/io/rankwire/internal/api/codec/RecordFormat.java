package io.rankwire.internal.api.codec;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record's format. It reads through the accessors, and builds through the canonical constructor, whose checks run. */
final class RecordFormat implements Format {
    /** Filled in after the constructor, since a component may be of this very type. */
    final Format[] components;

    private final Class<?> type;
    private final Method[] accessors;
    private final Constructor<?> constructor;

    RecordFormat(Class<?> type) {
        RecordComponent[] declared = type.getRecordComponents();
        this.type = type;
        this.components = new Format[declared.length];
        this.accessors = Arrays.stream(declared)
                .map(component -> opened(component.getAccessor(), type))
                .toArray(Method[]::new);
        try {
            constructor = opened(
                    type.getDeclaredConstructor(Arrays.stream(declared)
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new)),
                    type);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException("Codec.record: " + type.getName() + " has no canonical constructor", e);
        }
    }

    @Override
    public void write(Output out, @Nullable Object value) throws IOException {
        if (value == null) {
            out.putNull();
            return;
        }
        out.putHead(0);
        out.descend();
        try {
            for (int i = 0; i < components.length; i++) components[i].write(out, accessors[i].invoke(value));
        } catch (ReflectiveOperationException e) {
            throw threw("an accessor", e);
        }
        out.ascend();
    }

    @Override
    public @Nullable Object read(Input in) throws IOException {
        if (in.getChoice(1) == Input.NULL) return null;
        @Nullable Object[] values = new Object[components.length];
        in.descend();
        for (int i = 0; i < values.length; i++) values[i] = components[i].read(in);
        in.ascend();
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw threw("the constructor", e);
        }
    }

    @Override
    public void define(StringBuilder text, Set<Object> seen) {
        text.append(type.getSimpleName());
        if (!seen.add(this)) return;
        text.append('(');
        for (int i = 0; i < components.length; i++) {
            components[i].define(text.append(i == 0 ? "" : ", "), seen);
            text.append(' ').append(accessors[i].getName());
        }
        text.append(')');
    }

    private CodecException threw(String what, ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        if (cause instanceof VirtualMachineError error) throw error;
        return new CodecException(what + " of " + type.getSimpleName() + " threw " + cause, cause);
    }

    private static <T extends AccessibleObject> T opened(T member, Class<?> type) {
        if (member.trySetAccessible()) return member;
        throw new IllegalArgumentException("Codec.record: " + type.getName() + " is closed to Rankwire; add 'opens "
                + type.getPackageName() + " to io.rankwire;' to " + type.getModule());
    }
}
