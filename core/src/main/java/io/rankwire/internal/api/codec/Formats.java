package io.rankwire.internal.api.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Builds the format of a class from the types that it declares, and refuses at once any that has none. */
final class Formats {
    /** Stops a generic record that holds ever larger types of itself. */
    private static final int MAX_TYPE_SIZE = 100;

    private static final Declared UNKNOWN = new Declared(Object.class, List.of());

    private final Map<Declared, Format> built = new HashMap<>();

    /** A type without variables. An array has its element as its one argument. */
    private record Declared(Class<?> raw, List<Declared> arguments) {
        Declared argument(int index) {
            return index < arguments.size() ? arguments.get(index) : UNKNOWN;
        }

        int size() {
            return 1 + arguments.stream().mapToInt(Declared::size).sum();
        }

        /** What its class's type variables stand for. */
        Map<Type, Declared> bindings() {
            Map<Type, Declared> bindings = new HashMap<>();
            for (int i = 0; i < arguments.size(); i++) bindings.put(raw.getTypeParameters()[i], arguments.get(i));
            return bindings;
        }
    }

    private Formats() {}

    static Format of(Class<?> type) {
        return new Formats().formatOf(resolve(type, Map.of()), type.getSimpleName());
    }

    /** {@code place} says who declares it, for an error. */
    private Format formatOf(Declared type, String place) {
        Class<?> raw = type.raw;
        if (type.size() > MAX_TYPE_SIZE) throw refusal(place, "has a type that grows without end");
        Format known = built.get(type);
        if (known != null) return known;
        Primitive primitive = Primitive.of(raw);
        if (primitive != null) return raw.isPrimitive() ? primitive : new Leaves.Box(primitive);
        if (raw == String.class) return new Leaves.Text();
        if (raw.isEnum()) return new Leaves.Constants(raw, List.of(raw.getEnumConstants()));
        if (raw.isRecord()) return recordOf(type);
        if (raw.isInterface() && raw.isSealed()) return sealedOf(type, place);
        if (raw.isArray()) {
            Format element = formatOf(type.argument(0), place);
            return element instanceof Primitive plain
                    ? new Leaves.PrimitiveArray(plain)
                    : new Containers.ObjectArray(raw.componentType(), element);
        }
        if (Collection.class.isAssignableFrom(raw)) {
            boolean isList = raw.isAssignableFrom(ArrayList.class);
            if (isList || raw.isAssignableFrom(LinkedHashSet.class))
                return new Containers.ListOrSet(!isList, formatOf(type.argument(0), place));
        } else if (Map.class.isAssignableFrom(raw) && raw.isAssignableFrom(LinkedHashMap.class)) {
            return new Containers.Mapping(formatOf(type.argument(0), place), formatOf(type.argument(1), place));
        }
        throw refusal(
                place,
                (raw == Object.class ? "has a raw or unknown type, or Object" : "has the type " + raw.getName())
                        + "; declare a primitive or its box, String, an enum, an array, List, Set, Map, a record or a"
                        + " sealed interface of records, or write the codec with Codec.of");
    }

    private Format recordOf(Declared type) {
        var format = new RecordFormat(type.raw);
        built.put(type, format);
        RecordComponent[] components = type.raw.getRecordComponents();
        for (int i = 0; i < components.length; i++) {
            format.components[i] = formatOf(
                    resolve(components[i].getGenericType(), type.bindings()),
                    type.raw.getSimpleName() + "." + components[i].getName());
        }
        return format;
    }

    private Format sealedOf(Declared type, String place) {
        List<Class<?>> permitted = Arrays.stream(type.raw.getPermittedSubclasses())
                .sorted(Comparator.<Class<?>, String>comparing(Class::getSimpleName)
                        .thenComparing(Class::getName))
                .toList();
        var format = new SealedFormat(type.raw, permitted);
        built.put(type, format);
        for (int i = 0; i < permitted.size(); i++) format.formats[i] = formatOf(subtype(permitted.get(i), type), place);
        return format;
    }

    /** As {@code Leaf<String>} follows from {@code Tree<String>}, where {@code Leaf<T> implements Tree<T>}. */
    private static Declared subtype(Class<?> permitted, Declared parent) {
        Map<Type, Declared> bindings = new HashMap<>();
        for (Type implemented : permitted.getGenericInterfaces()) {
            if (!(implemented instanceof ParameterizedType generic)
                    || !generic.getRawType().equals(parent.raw)) continue;
            Type[] arguments = generic.getActualTypeArguments();
            for (int i = 0; i < arguments.length; i++) bindings.put(arguments[i], parent.argument(i));
        }
        return new Declared(permitted, resolveAll(permitted.getTypeParameters(), bindings));
    }

    private static Declared resolve(Type type, Map<Type, Declared> bindings) {
        return switch (type) {
            case Class<?> plain when plain.isArray() -> arrayOf(resolve(plain.componentType(), bindings));
            case Class<?> plain -> new Declared(plain, List.of());
            case GenericArrayType array -> arrayOf(resolve(array.getGenericComponentType(), bindings));
            case ParameterizedType generic ->
                new Declared((Class<?>) generic.getRawType(), resolveAll(generic.getActualTypeArguments(), bindings));
            case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0], bindings);
            default -> bindings.getOrDefault(type, UNKNOWN);
        };
    }

    private static List<Declared> resolveAll(Type[] types, Map<Type, Declared> bindings) {
        return Arrays.stream(types).map(type -> resolve(type, bindings)).toList();
    }

    private static Declared arrayOf(Declared element) {
        return new Declared(element.raw.arrayType(), List.of(element));
    }

    private static IllegalArgumentException refusal(String place, String problem) {
        return new IllegalArgumentException("Codec.record: " + place + " " + problem);
    }
}
