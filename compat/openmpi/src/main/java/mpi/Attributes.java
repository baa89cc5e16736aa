package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a program attaches to a communicator, datatype or window: a name, and values by key. Thread-safe. */
final class Attributes {
    /** The keys that are not freed or are still in use. It is also the lock of all attributes. */
    private static final Map<Integer, Key> KEYS = new HashMap<>();

    private static int nextKey = MPI.WIN_DISP_UNIT + 3; // Open MPI has two more of its own.

    private static final class Key {
        final Class<?> owner;
        boolean freed;
        int uses;

        Key(Class<?> owner) {
            this.owner = owner;
        }
    }

    private final Class<?> owner;
    private final Map<Integer, @Nullable Object> values = new HashMap<>();
    String name = "";

    Attributes(Class<?> owner) {
        this.owner = owner;
    }

    static int createKey(Class<?> owner) throws MPIException {
        return Errors.WORLD.get(() -> {
            synchronized (KEYS) {
                KEYS.put(nextKey, new Key(owner));
                return nextKey++;
            }
        });
    }

    /** The key lives on until its last attribute is deleted. */
    static void freeKey(Class<?> owner, int number) throws MPIException {
        Errors.WORLD.run(() -> {
            synchronized (KEYS) {
                key(owner, number).freed = true;
                count(number, 0);
            }
        });
    }

    void rename(String other) {
        name = other.substring(0, Math.min(other.length(), MPI.MAX_OBJECT_NAME - 1));
    }

    void set(int number, @Nullable Object value) {
        Object copy = copyOf(value);
        synchronized (KEYS) {
            var _ = key(owner, number);
            if (!values.containsKey(number)) count(number, 1);
            values.put(number, copy);
        }
    }

    @Nullable
    Object get(int number) {
        Object value;
        synchronized (KEYS) {
            ErrorClass.KEYVAL.require(number != MPI.KEYVAL_INVALID, "the key is KEYVAL_INVALID");
            // Open MPI finds nothing under the key of another class.
            if (!KEYS.containsKey(number) && (number < 0 || number > MPI.WIN_DISP_UNIT)) throw unknown(number);
            value = values.get(number);
        }
        return copyOf(value);
    }

    void delete(int number) {
        synchronized (KEYS) {
            var _ = key(owner, number);
            ErrorClass.OTHER.require(values.containsKey(number), "there is no attribute under the key " + number);
            values.remove(number);
            count(number, -1);
        }
    }

    void inherit(Attributes original) {
        synchronized (KEYS) {
            values.putAll(original.values);
            values.keySet().forEach(number -> count(number, 1));
        }
    }

    /** For an object that is freed. */
    void clear() {
        synchronized (KEYS) {
            List.copyOf(values.keySet()).forEach(this::delete);
        }
    }

    private static void count(int number, int more) {
        KEYS.computeIfPresent(number, (_, key) -> {
            key.uses += more;
            return key.uses == 0 && key.freed ? null : key;
        });
    }

    private static Key key(Class<?> owner, int number) {
        Key key = KEYS.get(number);
        if (key == null || !key.owner.equals(owner)) throw unknown(number);
        return key;
    }

    private static RuntimeException unknown(int number) {
        return ErrorClass.OTHER.fault(number + " is not a key from this class's createKeyval, or has been freed");
    }

    /** Open MPI keeps a value serialized, so later changes do not reach it. One that it would refuse is kept as it is. */
    private static @Nullable Object copyOf(@Nullable Object value) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
            out.flush();
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            return value;
        }
    }
}
