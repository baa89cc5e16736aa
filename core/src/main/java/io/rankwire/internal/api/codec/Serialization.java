package io.rankwire.internal.api.codec;

import io.rankwire.Codec;
import io.rankwire.Status;
import io.rankwire.internal.api.span.Arguments;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Java serialization, with only the classes that a filter allows. */
public final class Serialization {
    private static final int MAX_DEPTH = 1000;

    /** A hash table can have this many slots for each byte of its entries, and a few besides. */
    private static final int SLOTS_PER_BYTE = 8;

    private Serialization() {}

    public static <T> Codec<T> codec(Class<T> type, ObjectInputFilter filter) {
        Arguments.required(type, "class");
        ObjectInputFilter classes = ObjectInputFilter.rejectUndecidedClass(Arguments.required(filter, "filter"));
        // The receiver may be a pool's thread, which knows less of the application than the one that made the codec.
        ClassLoader makersLoader = Thread.currentThread().getContextClassLoader();
        return ValueCodec.ofBytes(Serialization::write, bytes -> {
            List<ClassLoader> loaders = Stream.of(
                            type.getClassLoader(), Thread.currentThread().getContextClassLoader(), makersLoader)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            return type.cast(read(bytes, loaders, classes));
        });
    }

    private static Object read(byte[] bytes, List<ClassLoader> loaders, ObjectInputFilter classes) throws IOException {
        var guard = new Guard(classes, (long) SLOTS_PER_BYTE * bytes.length);
        try (var in = new LoadingStream(bytes, loaders)) {
            in.setObjectInputFilter(guard);
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(
                    "class " + e.getMessage() + " is known neither to the loader of the codec's type nor to a context"
                            + " class loader",
                    e);
        } catch (InvalidClassException e) {
            if (guard.refusal == null) throw e;
            throw new InvalidClassException(guard.refusal + " (" + e.getMessage() + ")", e);
        }
    }

    private static byte[] write(Object value) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    /** The user's filter behind this class's limits. It keeps the reason for a refusal, which the JDK does not give. */
    private static final class Guard implements ObjectInputFilter {
        private final ObjectInputFilter classes;
        private final long longestArray;

        @Nullable
        String refusal;

        Guard(ObjectInputFilter classes, long longestArray) {
            this.classes = classes;
            this.longestArray = longestArray;
        }

        @Override
        public Status checkInput(FilterInfo info) {
            if (info.depth() > MAX_DEPTH) return refuse("the value is more than " + MAX_DEPTH + " objects deep");
            if (info.arrayLength() > longestArray)
                return refuse("an array claims " + info.arrayLength() + " elements, more than the message can hold");
            Status status = classes.checkInput(info);
            if (status != Status.REJECTED) return status;
            Class<?> refused = info.serialClass();
            return refuse(
                    refused == null
                            ? "the value is past a limit of the codec's filter"
                            : "the codec's filter refuses class " + refused.getTypeName());
        }

        private Status refuse(String reason) {
            if (refusal == null) refusal = reason;
            return Status.REJECTED;
        }
    }

    /** Asks the given loaders first. On its own the JDK asks only the nearest on the stack, which is the library's. */
    private static final class LoadingStream extends ObjectInputStream {
        private final List<ClassLoader> loaders;

        LoadingStream(byte[] bytes, List<ClassLoader> loaders) throws IOException {
            super(new ByteArrayInputStream(bytes));
            this.loaders = loaders;
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            for (ClassLoader loader : loaders) {
                Class<?> found = find(description.getName(), loader);
                if (found != null) return found;
            }
            return super.resolveClass(description);
        }

        @Override
        @SuppressWarnings("deprecation") // The stream needs the proxy's class, and makes the instance itself.
        protected Class<?> resolveProxyClass(String[] names) throws IOException, ClassNotFoundException {
            for (ClassLoader loader : loaders) {
                Class<?>[] interfaces = Stream.of(names)
                        .map(name -> find(name, loader))
                        .filter(Objects::nonNull)
                        .toArray(Class<?>[]::new);
                if (interfaces.length < names.length) continue;
                // A proxy for an interface that is not public must lie in that interface's own package and loader.
                ClassLoader home = loader;
                for (Class<?> each : interfaces) {
                    if (!Modifier.isPublic(each.getModifiers())) home = each.getClassLoader();
                }
                return Proxy.getProxyClass(home, interfaces);
            }
            return super.resolveProxyClass(names);
        }

        /** Runs no initialiser, since the filter has not seen the class yet. */
        private static @Nullable Class<?> find(String name, ClassLoader loader) {
            try {
                return Class.forName(name, false, loader);
            } catch (ClassNotFoundException e) {
                return null;
            }
        }
    }
}
