package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Misfit;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Serializes the items of {@link MPI#OBJECT}. The JVM's own filter, {@code jdk.serialFilter}, applies to what is read. */
final class ObjectArrays {
    private ObjectArrays() {}

    static byte[] encode(Items items) {
        Object[] array = arrayOf(items);
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            int[] indexes = indexes(items);
            out.writeInt(indexes.length);
            for (int index : indexes) out.writeObject(array[index]);
        } catch (IOException e) {
            throw ErrorClass.TYPE.fault("cannot serialize an object: " + e);
        }
        return bytes.toByteArray();
    }

    static void decode(byte[] bytes, Items items) {
        Object[] array = arrayOf(items);
        int[] indexes = indexes(items);
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            int count = in.readInt();
            if (count > indexes.length)
                throw ErrorClass.TRUNCATE.fault(count + " objects came for a buffer of " + indexes.length);
            for (int i = 0; i < count; i++) array[indexes[i]] = in.readObject();
        } catch (IOException | ClassNotFoundException | ArrayStoreException e) {
            throw ErrorClass.TYPE.fault(
                    "cannot deserialize an object into a " + array.getClass().getSimpleName() + ": " + e);
        }
    }

    /** The items' array, once they are known to lie in it. */
    static Object[] arrayOf(Items items) {
        Object[] array = items.buffer() instanceof Object[] objects ? objects : new Object[0];
        if (items.bytes() == 0) return array;
        if (items.buffer() instanceof Misfit misfit) throw misfit.fault();
        items.layout().checkFit(array.length, items.offsetBytes(), items.count());
        return array;
    }

    private static int[] indexes(Items items) {
        IntStream.Builder indexes = IntStream.builder();
        items.layout()
                .visit(
                        items.count(),
                        (first, length) -> LongStream.range(first, first + length)
                                .forEach(index -> indexes.add((int) (items.offsetBytes() + index))));
        return indexes.build().toArray();
    }
}
