package mpi;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.LayoutBuilder;
import io.rankwire.mpi.internal.TypeHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a record in a byte buffer. A subclass adds its fields in order, without padding between them, and keeps
 * the offsets that it gets back. Its subclass of {@link Data} reads and writes them.
 */
@SuppressWarnings("TypeParameterUnusedInFormals")
public abstract class Struct {
    private record Member(Layout layout, int offset, int length) {}

    private final List<Member> members = new ArrayList<>();
    private int nextOffset;
    private @Nullable Datatype type;

    public Struct() {}

    /** {@return the bytes from one record to the next} */
    public final int getExtent() throws MPIException {
        return (int) layout().extent;
    }

    /** {@return its datatype, committed; no field can be added afterwards} */
    public final Datatype getType() throws MPIException {
        return type();
    }

    protected abstract Data newData();

    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return view(buffer, 0);
    }

    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return view(buffer, index * getExtent());
    }

    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(ByteBuffer.wrap(array), index);
    }

    /** Leaves a gap before the next field. */
    public final Struct setOffset(int offset) {
        if (offset < nextOffset)
            throw new IllegalArgumentException(
                    "the offset is " + offset + ", but the fields so far end at " + nextOffset);
        nextOffset = offset;
        return this;
    }

    public final int addByte() {
        return addByte(1);
    }

    public final int addByte(int length) {
        return add(Layout.of(Basic.UNSIGNED_BYTE), length);
    }

    public final int addChar() {
        return addChar(1);
    }

    public final int addChar(int length) {
        return add(Layout.of(Basic.CHAR), length);
    }

    public final int addShort() {
        return addShort(1);
    }

    public final int addShort(int length) {
        return add(Layout.of(Basic.SHORT), length);
    }

    public final int addInt() {
        return addInt(1);
    }

    public final int addInt(int length) {
        return add(Layout.of(Basic.INT), length);
    }

    public final int addLong() {
        return addLong(1);
    }

    public final int addLong(int length) {
        return add(Layout.of(Basic.LONG), length);
    }

    public final int addFloat() {
        return addFloat(1);
    }

    public final int addFloat(int length) {
        return add(Layout.of(Basic.FLOAT), length);
    }

    public final int addDouble() {
        return addDouble(1);
    }

    public final int addDouble(int length) {
        return add(Layout.of(Basic.DOUBLE), length);
    }

    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    public final int addStruct(Struct struct, int length) throws MPIException {
        return add(struct.layout(), length);
    }

    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    public final int addData(Datatype type, int length) throws MPIException {
        return add(Datatype.checked(type), length);
    }

    private int add(Layout layout, int length) {
        if (type != null) throw new IllegalStateException("a field cannot be added to a struct that is in use");
        if (length < 0)
            throw new IllegalArgumentException("the length of a field is " + length + "; it must be from 0");
        members.add(new Member(layout, nextOffset, length));
        nextOffset = Math.toIntExact(nextOffset + layout.extent * length);
        return members.getLast().offset;
    }

    private synchronized Datatype type() {
        if (type == null) {
            TypeHandle handle = TypeHandle.derived(LayoutBuilder.struct(
                    members.stream().mapToInt(Member::length).toArray(),
                    members.stream().mapToInt(Member::offset).toArray(),
                    1,
                    members.stream().map(Member::layout).toList()));
            handle.commit();
            type = new Datatype(handle, Basic.BYTE);
        }
        return type;
    }

    /** The bytes from an offset on, in this machine's order. The buffer's position stays. */
    private static ByteBuffer from(ByteBuffer buffer, int offset) {
        return buffer.duplicate().clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    private Layout layout() {
        return Datatype.of(type()).layout();
    }

    @SuppressWarnings("unchecked") // The caller names the class that its newData makes.
    private <T extends Data> T view(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.bytes = from(buffer, offset);
        return (T) data;
    }

    /** One record in a buffer. A field is named by its offset, and an index counts the elements of an array field. */
    @SuppressWarnings("ClassCanBeStatic") // Compiled subclasses pass their struct to the constructor.
    public abstract class Data {
        private ByteBuffer bytes = ByteBuffer.allocate(0);

        public Data() {}

        /** {@return the memory from this record on} */
        public final ByteBuffer getBuffer() {
            return from(bytes, 0);
        }

        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        protected final byte getByte(int field, int index) {
            return bytes.get(field + index);
        }

        protected final void putByte(int field, byte v) {
            putByte(field, 0, v);
        }

        protected final void putByte(int field, int index, byte v) {
            bytes.put(field + index, v);
        }

        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        protected final char getChar(int field, int index) {
            return bytes.getChar(field + index * Character.BYTES);
        }

        protected final void putChar(int field, char v) {
            putChar(field, 0, v);
        }

        protected final void putChar(int field, int index, char v) {
            bytes.putChar(field + index * Character.BYTES, v);
        }

        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        protected final short getShort(int field, int index) {
            return bytes.getShort(field + index * Short.BYTES);
        }

        protected final void putShort(int field, short v) {
            putShort(field, 0, v);
        }

        protected final void putShort(int field, int index, short v) {
            bytes.putShort(field + index * Short.BYTES, v);
        }

        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        protected final int getInt(int field, int index) {
            return bytes.getInt(field + index * Integer.BYTES);
        }

        protected final void putInt(int field, int v) {
            putInt(field, 0, v);
        }

        protected final void putInt(int field, int index, int v) {
            bytes.putInt(field + index * Integer.BYTES, v);
        }

        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        protected final long getLong(int field, int index) {
            return bytes.getLong(field + index * Long.BYTES);
        }

        protected final void putLong(int field, long v) {
            putLong(field, 0, v);
        }

        protected final void putLong(int field, int index, long v) {
            bytes.putLong(field + index * Long.BYTES, v);
        }

        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        protected final float getFloat(int field, int index) {
            return bytes.getFloat(field + index * Float.BYTES);
        }

        protected final void putFloat(int field, float v) {
            putFloat(field, 0, v);
        }

        protected final void putFloat(int field, int index, float v) {
            bytes.putFloat(field + index * Float.BYTES, v);
        }

        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        protected final double getDouble(int field, int index) {
            return bytes.getDouble(field + index * Double.BYTES);
        }

        protected final void putDouble(int field, double v) {
            putDouble(field, 0, v);
        }

        protected final void putDouble(int field, int index, double v) {
            bytes.putDouble(field + index * Double.BYTES, v);
        }

        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            Struct nested = struct;
            return nested.view(bytes, field + index * (int) nested.layout().extent);
        }

        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return from(bytes, field);
        }

        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return from(bytes, field + index * (int) Datatype.checked(type).extent);
        }
    }
}
