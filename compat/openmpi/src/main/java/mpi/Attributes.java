package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What a program attaches to a communicator, datatype or window: a name, and values by key. */
final class Attributes {
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(MPI.WIN_DISP_UNIT + 1);
    private static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

    private final Map<Integer, Object> values = Collections.synchronizedMap(new HashMap<>());
    String name = "";

    static int createKey() throws MPIException {
        int key = Errors.WORLD.get(NEXT_KEY::getAndIncrement);
        KEYS.add(key);
        return key;
    }

    static void freeKey(int key) throws MPIException {
        Errors.WORLD.run(() -> KEYS.remove(checked(key)));
    }

    void rename(String other) {
        name = other.substring(0, Math.min(other.length(), MPI.MAX_OBJECT_NAME - 1));
    }

    void set(int key, Object value) {
        values.put(checked(key), value);
    }

    @Nullable
    Object get(int key) {
        return values.get(checked(key));
    }

    void delete(int key) {
        values.remove(checked(key));
    }

    void inherit(Attributes original) {
        values.putAll(original.values);
    }

    private static int checked(int key) {
        if (!KEYS.contains(key))
            throw ErrorClass.KEYVAL.fault(key + " is not a key from createKeyval, or has been freed");
        return key;
    }
}
