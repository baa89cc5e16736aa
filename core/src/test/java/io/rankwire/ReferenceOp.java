package io.rankwire;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/** An operation on one type, with a sequential model of it and inputs on which no order of evaluation rounds. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ReferenceOp(Op op, DataType type, int width, int[] inputs, BinaryOperator<double[]> model) {
    private static final int[] SMALL = {0, 1, 2, 3, 5, 7};
    private static final int[] SIGNED = {-7, -2, -1, 0, 1, 3, 6};
    private static final int MODULUS = 251;

    static final List<ReferenceOp> ALL = all();

    double draw(Random random) {
        return Values.stored(type, inputs[random.nextInt(inputs.length)]);
    }

    /** Combines the first so many vectors, in rank order. */
    double[] reduce(double[][] vectors, int contributors) {
        double[] result = new double[vectors[0].length];
        for (int at = 0; at < result.length; at += width) {
            double[] value = Arrays.copyOfRange(vectors[0], at, at + width);
            for (int rank = 1; rank < contributors; rank++) {
                value = model.apply(value, Arrays.copyOfRange(vectors[rank], at, at + width));
            }
            for (int i = 0; i < width; i++) {
                result[at + i] = Values.stored(type, op.equals(Op.AVERAGE) ? value[i] / contributors : value[i]);
            }
        }
        return result;
    }

    @Override
    public String toString() {
        return op + " on " + type;
    }

    private static List<ReferenceOp> all() {
        List<ReferenceOp> all = new ArrayList<>();
        List<DataType> integers = List.of(DataType.BYTE, DataType.SHORT, DataType.CHAR, DataType.INT, DataType.LONG);
        List<DataType> numbers = new ArrayList<>(integers);
        numbers.addAll(List.of(DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT16, DataType.BFLOAT16));
        for (DataType type : numbers) {
            all.add(scalar(Op.SUM, type, SIGNED, Double::sum));
            all.add(scalar(Op.AVERAGE, type, SMALL, Double::sum));
            all.add(scalar(Op.PRODUCT, type, new int[] {1, 1, 1, 1, 1, 1, 1, 2}, (a, b) -> a * b));
            all.add(scalar(Op.MIN, type, SIGNED, Math::min));
            all.add(scalar(Op.MAX, type, SIGNED, Math::max));
            all.add(new ReferenceOp(
                    Op.MINLOC, type, 2, SMALL, (a, b) -> a[0] < b[0] || (a[0] == b[0] && a[1] < b[1]) ? a : b));
            all.add(new ReferenceOp(
                    Op.MAXLOC, type, 2, SMALL, (a, b) -> a[0] > b[0] || (a[0] == b[0] && a[1] < b[1]) ? a : b));
        }
        for (DataType type : integers) {
            all.add(scalar(
                    Op.BIT_AND, type, new int[] {-1, -1, -1, -2, -5, 119}, (a, b) -> (double) ((long) a & (long) b)));
            all.add(scalar(Op.BIT_OR, type, new int[] {0, 0, 0, 1, 4, 64}, (a, b) -> (double) ((long) a | (long) b)));
            all.add(scalar(Op.BIT_XOR, type, SIGNED, (a, b) -> (double) ((long) a ^ (long) b)));
        }
        for (DataType type : List.of(DataType.BOOLEAN, DataType.BOOLEAN, DataType.BYTE, DataType.INT, DataType.LONG)) {
            all.add(scalar(Op.AND, type, new int[] {0, 1, 1, 1, 1, 1, 1, 1}, (a, b) -> a * b));
            all.add(scalar(Op.OR, type, new int[] {1, 0, 0, 0, 0, 0, 0, 0}, Math::max));
            all.add(scalar(Op.XOR, type, new int[] {0, 1}, (a, b) -> a != b ? 1 : 0));
        }
        for (int weight = 0; weight < 6; weight++) {
            all.add(scalar(Op.ofInts((a, b) -> a != 0 ? a : b), DataType.INT, SMALL, (a, b) -> a != 0 ? a : b));
            all.add(scalar(Op.ofLongs((a, b) -> b != 0 ? b : a), DataType.LONG, SMALL, (a, b) -> b != 0 ? b : a));
            all.add(scalar(
                    Op.ofDoubles((a, b) -> a + b + 1).commutative(), DataType.DOUBLE, SIGNED, (a, b) -> a + b + 1));
            all.add(triangularMatrices());
        }
        return all;
    }

    private static ReferenceOp scalar(Op op, DataType type, int[] inputs, DoubleBinaryOperator model) {
        return new ReferenceOp(op, type, 1, inputs, (a, b) -> new double[] {model.applyAsDouble(a[0], b[0])});
    }

    /** Not commutative, and twelve bytes wide, so that frames end inside values. */
    private static ReferenceOp triangularMatrices() {
        BinaryOperator<double[]> product = (a, b) ->
                new double[] {a[0] * b[0] % MODULUS, (a[0] * b[1] + a[1] * b[2]) % MODULUS, a[2] * b[2] % MODULUS};
        Op op = Op.of(DataType.INT, 3, (left, right) -> {
            for (long at = 0; at < right.byteSize(); at += 12) {
                double[] a = {left.get(JAVA_INT, at), left.get(JAVA_INT, at + 4), left.get(JAVA_INT, at + 8)};
                double[] b = {right.get(JAVA_INT, at), right.get(JAVA_INT, at + 4), right.get(JAVA_INT, at + 8)};
                double[] c = product.apply(a, b);
                for (int i = 0; i < 3; i++) right.set(JAVA_INT, at + 4L * i, (int) c[i]);
            }
        });
        return new ReferenceOp(op, DataType.INT, 3, new int[] {1, 2, 3, 5, 7, 11}, product);
    }
}
