package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints as keys and values. They are kept and given back, and only {@link Intracomm#spawn} and {@link Win} read any. */
@SuppressWarnings({"exports", "AvoidCommonTypeNames"}) // Users need not have JSpecify. The name is Open MPI's.
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> entries;

    public Info() throws MPIException {
        this(Map.of());
    }

    Info(@Nullable Map<String, String> entries) {
        this.entries = entries == null ? null : new LinkedHashMap<>(entries);
    }

    public void set(String key, String value) throws MPIException {
        Errors.WORLD.run(() -> {
            ErrorClass.INFO_VALUE.require(
                    value != null && !value.isEmpty() && value.length() < MPI.MAX_INFO_VAL,
                    "a value has 1 to MAX_INFO_VAL - 1 characters");
            entries().put(checked(key), value);
        });
    }

    /** {@return the value, or null} */
    public @Nullable String get(String key) throws MPIException {
        return Errors.WORLD.get(() -> entries().get(checked(key)));
    }

    public void delete(String key) throws MPIException {
        Errors.WORLD.run(
                () -> ErrorClass.INFO_NOKEY.require(entries().remove(checked(key)) != null, "there is no key " + key));
    }

    public int size() throws MPIException {
        return Errors.WORLD.get(() -> entries().size());
    }

    public String getKey(int i) throws MPIException {
        return Errors.WORLD.get(() -> {
            ErrorClass.INFO_KEY.require(i < entries().size(), "there is no key number " + i);
            return List.copyOf(entries().keySet()).get(i);
        });
    }

    @Override
    public Info clone() {
        return Errors.unchecked(this::dup);
    }

    public Info dup() throws MPIException {
        return Errors.WORLD.get(() -> new Info(entries()));
    }

    @Override
    public void free() throws MPIException {
        Errors.WORLD.run(this::entries);
        entries = null;
    }

    public boolean isNull() {
        return entries == null;
    }

    /** A copy of the hints, of which null has none. */
    static Map<String, String> hints(@Nullable Info info) {
        return info == null || info.entries == null ? Map.of() : new LinkedHashMap<>(info.entries);
    }

    Map<String, String> entries() {
        if (entries == null) throw ErrorClass.INFO.fault("the Info is null, or has been freed");
        return entries;
    }

    private static String checked(String key) {
        ErrorClass.INFO_KEY.require(
                key != null && !key.isEmpty() && key.length() < MPI.MAX_INFO_KEY,
                "a key has 1 to MAX_INFO_KEY - 1 characters");
        return key;
    }
}
