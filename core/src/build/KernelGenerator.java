import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes a subclass of {@code io.rankwire.internal.reduce.Kernel} for each type and operator, under the directory given.
 * Each has loops of its own, so that no kernel's profile depends on which others a program has used.
 */
final class KernelGenerator {
    /** The templates turn a carrier into a value, and a value into a carrier. */
    record Type(String name, String carrier, int bytes, String decode, String encode) {
        boolean floating() {
            return name.contains("FLOAT") || name.equals("DOUBLE");
        }
    }

    static final List<Type> TYPES = List.of(
            new Type("BYTE", "byte", 1, "%s", "(byte) (%s)"),
            new Type("BOOLEAN", "byte", 1, "%s", "(byte) (%s)"),
            new Type("SHORT", "short", 2, "%s", "(short) (%s)"),
            new Type("CHAR", "char", 2, "%s", "(char) (%s)"),
            new Type("INT", "int", 4, "%s", "%s"),
            new Type("LONG", "long", 8, "%s", "%s"),
            new Type("FLOAT", "float", 4, "%s", "%s"),
            new Type("DOUBLE", "double", 8, "%s", "%s"),
            new Type("FLOAT16", "short", 2, "Float.float16ToFloat(%s)", "Float.floatToFloat16(%s)"),
            new Type("BFLOAT16", "short", 2, "Bfloat16.toFloat(%s)", "Bfloat16.round(%s)"));

    static final String HEADER = """
            // Written by src/build/KernelGenerator.java.
            package io.rankwire.internal.reduce;

            """;

    static final String KERNEL = """
            import io.rankwire.internal.memory.Raw;
            import org.jspecify.annotations.Nullable;

            final class $NAME extends Kernel {
                static Kernel create() {
                    return new $NAME();
                }

                @Override
                void aligned(Object outArray, Object leftArray, Object rightArray, int from, int to) {
                    $T[] out = ($T[]) outArray, left = ($T[]) leftArray, right = ($T[]) rightArray;
            $LOOP
                }

                @Override
                void anywhere(@Nullable Object outArray, long outAt, @Nullable Object leftArray, long leftAt,
                        @Nullable Object rightArray, long rightAt, int count) {
                    $T[] out = ($T[]) outArray, left = ($T[]) leftArray, right = ($T[]) rightArray;
                    int i = 0;
                    while (i != count) {
            $FEW
                        i += $WIDTH;
                    }
                }

                private static $T get($T @Nullable [] array, long at, int i) {
                    return array != null ? array[(int) at + i] : Raw.get$ACCESS(at + $BYTESL * i);
                }

                private static void set($T @Nullable [] array, long at, int i, $T value) {
                    if (array != null) array[(int) at + i] = value;
                    else Raw.put$ACCESS(at + $BYTESL * i, value);
                }
            }
            """;

    static final String ELEMENT_LOOP = """
                    for (int i = from; i < to; i += $WIDTH) {
            $ALIGNED
                    }\
            """;

    /** {@code PackedWords} says why. The elements that fill no word are left to {@code anywhere}. */
    static final String WORD_LOOP = """
                    java.util.Objects.checkFromToIndex(from, to, Math.min(out.length, Math.min(left.length, right.length)));
                    int words = (to - from) / (4 / $BYTES);
                    long start = $BYTESL * from;
                    for (int i = 0; i < words; i++) {
                        long offset = start + 4L * i;
                        int a = PackedWords.get(left, offset), b = PackedWords.get(right, offset);
                        PackedWords.set(out, offset, $WORD);
                    }
                    int rest = from + words * (4 / $BYTES);
                    anywhere(out, rest, left, rest, right, rest, to - rest);\
            """;

    public static void main(String[] args) throws IOException {
        Path directory = Files.createDirectories(Path.of(args[0], "io/rankwire/internal/reduce"));
        var cases = new StringBuilder();
        // A kernel that an earlier build wrote under another name would still be compiled.
        try (var stale = Files.newDirectoryStream(directory, file -> !file.getFileName().toString().contains("Kernel"))) {
            for (Path file : stale) Files.delete(file);
        }
        for (Type type : TYPES) {
            for (var operator : expressions(type).entrySet()) {
                String name = camel(type.name()) + camel(operator.getKey()) + "Kernel";
                write(directory, name, kernel(name, type, operator.getKey(), operator.getValue()));
                // A factory method, since a constructor call would make the verifier load every kernel.
                cases.append("            case \"%s %s\" -> %s.create();\n".formatted(operator.getKey(), type.name(), name));
            }
        }
        write(directory, "Kernels", """
                final class Kernels {
                    private Kernels() {}

                    static Kernel create(String operator, String type) {
                        return switch (String.join(" ", operator, type)) {
                %s            default -> throw new IllegalArgumentException(operator + " is not defined on " + type);
                        };
                    }
                }
                """.formatted(cases));
    }

    /** The result for values {@code a} and {@code b}; for a pair, a number that is negative if {@code a} wins. */
    static Map<String, String> expressions(Type type) {
        Map<String, String> all = new LinkedHashMap<>();
        boolean logical = type.name().equals("BOOLEAN");
        if (!logical) {
            all.put("SUM", "a + b");
            all.put("PRODUCT", "a * b");
            all.put("MIN", "Math.min(a, b)");
            all.put("MAX", "Math.max(a, b)");
            all.put("MINLOC", type.floating() ? "Double.compare(-b, -a)" : "Long.compare(a, b)");
            all.put("MAXLOC", type.floating() ? "Double.compare(b, a)" : "Long.compare(b, a)");
        }
        if (type.floating()) return all;
        for (var operator : List.of(List.of("AND", "&"), List.of("OR", "|"), List.of("XOR", "^"))) {
            if (!logical) all.put("BIT_" + operator.get(0), "a " + operator.get(1) + " b");
            // The sign of x | -x says whether x is non-zero, without a branch.
            all.put(operator.get(0), "((a | -a) %s (b | -b)) >>> %d".formatted(operator.get(1), type.bytes() == 8 ? 63 : 31));
        }
        return all;
    }

    /** The result for words {@code a} and {@code b} of narrow integers, or null where C2 does well without. */
    static String wordExpression(Type type, String operator) {
        if (type.floating() || type.bytes() > 2) return null;
        int bits = 8 * type.bytes();
        String signs = bits == 8 ? "0x80808080" : "0x80008000";
        // Adding ones to a lane's lower bits carries into its sign unless they are all zero.
        String nonZero = "(((X & ~S) + ~S) | X)".replace("S", signs);
        String logical = "((%s # %s) & %s) >>> %d".formatted(nonZero.replace("X", "a"), nonZero.replace("X", "b"), signs, bits - 1);
        return switch (operator) {
            case "AND" -> logical.replace("#", "&");
            case "OR" -> logical.replace("#", "|");
            case "XOR" -> logical.replace("#", "^");
            case "MIN", "MAX" -> (switch (type.name()) {
                // Four comparisons would make the loop too long for C2 to unroll, and so to vectorise.
                case "BYTE" -> (operator.equals("MIN") ? "a" : "b") + " ^ ((a ^ b) & PackedWords.bytesAtLeast(a, b))";
                case "CHAR" -> "F(a >>> 16, b >>> 16) << 16 | F(a & 0xffff, b & 0xffff)";
                default -> "(F(a, b) & 0xffff0000) | F(a << 16, b << 16) >>> 16";
            }).replace("F(", "Math." + operator.toLowerCase(Locale.ROOT) + "(");
            default -> null;
        };
    }

    static String kernel(String name, Type type, String operator, String expression) {
        boolean pair = operator.endsWith("LOC");
        String word = wordExpression(type, operator);
        var body = new Body(type, pair, expression);
        String access = Character.toUpperCase(type.carrier().charAt(0)) + type.carrier().substring(1);
        return KERNEL.replace("$LOOP", word == null ? ELEMENT_LOOP : WORD_LOOP.replace("$WORD", word))
                .replace("$ALIGNED", body.of("left[#]", "right[#]", "out[#] = %s"))
                .replace("$FEW", body.of("get(left, leftAt, #)", "get(right, rightAt, #)", "set(out, outAt, #, %s)"))
                .replace("$ACCESS", access)
                .replace("$NAME", name)
                .replace("$WIDTH", pair ? "2" : "1")
                .replace("$BYTES", Integer.toString(type.bytes()))
                .replace("$T", type.carrier());
    }

    /** One pass of a loop. In the templates for its loads and its store, {@code #} is the index. */
    record Body(Type type, boolean pair, String expression) {
        String of(String left, String right, String store) {
            String text = "$T x = %s, y = %s;\n".formatted(first(left), first(right))
                    + "var a = %s;\nvar b = %s;\n".formatted(decoded("x"), decoded("y"));
            if (pair) {
                String tie = type.floating() ? "Double.compare(%s, %s) <= 0" : "%s <= %s";
                text += "$T xAt = %s, yAt = %s;\nint order = %s;\n".formatted(second(left), second(right), expression)
                        + "boolean wins = order < 0 || (order == 0 && %s);\n"
                                .formatted(tie.formatted(decoded("xAt"), decoded("yAt")))
                        + first(store).formatted("wins ? x : y") + ";\n"
                        + second(store).formatted("wins ? xAt : yAt") + ";";
            } else {
                text += first(store).formatted(type.encode().formatted(expression)) + ";";
            }
            return text.indent(12).stripTrailing();
        }

        String decoded(String variable) {
            return type.decode().formatted(variable);
        }

        static String first(String template) {
            return template.replace("#", "i");
        }

        static String second(String template) {
            return template.replace("#", "i + 1");
        }
    }

    static String camel(String name) {
        var text = new StringBuilder();
        for (String word : name.split("_")) text.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
        return text.toString();
    }

    /** Leaves an unchanged file alone, so that the compiler does not see it as new. */
    static void write(Path directory, String name, String source) throws IOException {
        Path file = directory.resolve(name + ".java");
        if (!Files.exists(file) || !Files.readString(file).equals(HEADER + source)) Files.writeString(file, HEADER + source);
    }
}
