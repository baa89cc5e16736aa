package io.rankwire.system.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.cuda.internal.CudaApi;
import io.rankwire.cuda.internal.CudaError;
import io.rankwire.cuda.internal.NcclApi;
import io.rankwire.system.harness.Command;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler compare the bindings with the real cuda.h and nccl.h, and the linker with the real libraries. */
@Tag("testbed")
class CudaHeaderTest {
    private static final String INTERNAL = "io.rankwire.cuda.internal.";

    private final List<String> lines = new ArrayList<>();

    @Test
    void theBindingsMatchTheHeadersAndTheLibraries(@TempDir Path folder) throws Exception {
        // nccl.h names that type only for C++.
        lines.addAll(List.of(
                "#define __CUDA_BF16_TYPES_EXIST__",
                "#include <stddef.h>",
                "#include <cuda.h>",
                "#include <nccl.h>",
                "#define TEXT(name) #name",
                "#define SYMBOL(name) TEXT(name)",
                "static const ncclConfig_t initial = NCCL_CONFIG_INITIALIZER;"));
        for (CudaApi function : CudaApi.values()) function(function.symbol(), function.type());
        for (NcclApi function : NcclApi.values()) function(function.symbol(), function.type());
        constants(CudaApi.class).forEach((name, value) -> holds("(long)" + name, value));
        Map<String, Integer> ofNccl = constants(NcclApi.class);
        int magic = ofNccl.remove("CONFIG_MAGIC");
        ofNccl.forEach((name, value) -> holds(inNccl(name), value));
        constants(Class.forName(INTERNAL + "CudaApi$Copy2D")).forEach((name, value) -> holds(inCopy(name), value));
        constants(Class.forName(INTERNAL + "NcclApi$Config")).forEach((name, value) -> {
            holds(name.equals("BYTES") ? "sizeof initial" : "offsetof(ncclConfig_t, " + camel(name) + ")", value);
        });
        for (CudaError error : CudaError.values()) holds("CUDA_ERROR_" + error, read(error, "code"));
        for (Object result : Class.forName(INTERNAL + "NcclResult").getEnumConstants())
            holds((String) read(result, "symbol"), ((Enum<?>) result).ordinal());
        holds("sizeof(ncclUniqueId)", NcclApi.NCCL_UNIQUE_ID_BYTES);
        holds("_Alignof(ncclUniqueId)", 1);
        holds("sizeof(CUmemorytype) + sizeof(CUpointer_attribute) + sizeof(CUdevice) + sizeof(ncclResult_t)", 16);
        // That is no constant expression, so the optimiser checks it: the call links only if it is dropped.
        lines.add("void wrong_magic(void); int main(void) { if ((int)initial.magic != " + magic + ") wrong_magic(); }");
        assertThat(lines).hasSizeGreaterThan(300);

        Files.write(folder.resolve("abi.c"), lines);
        Command.of(
                        Command.CHECKOUT.resolve("testbeds/with-cuda").toString(),
                        "bash",
                        "-c",
                        "gcc -O1 abi.c \"$CUDA_STUB\" \"$NCCL_LIBRARY\" -Wl,--allow-shlib-undefined")
                .in(folder)
                .run()
                .succeeded();
    }

    /** All arguments but the unique id are passed as 64-bit integers, so each must be an integer or a pointer. */
    private void function(String symbol, String type) {
        String name = symbol.replaceFirst("_v\\d$", "");
        holds("__builtin_strcmp(SYMBOL(%s), \"%s\")".formatted(name, symbol), 0);
        holds("__builtin_types_compatible_p(__typeof__(%s), %s)".formatted(name, type), 1);
        lines.add("void *volatile address_of_%s = %s;".formatted(symbol, symbol));
        for (String parameter :
                type.substring(type.indexOf('(') + 1, type.length() - 1).split(", ", -1)) {
            if (parameter.equals("void") || parameter.equals("ncclUniqueId")) continue;
            holds("sizeof(%1$s) <= 8 && __builtin_classify_type((%1$s)0) <= 5".formatted(parameter), 1);
        }
    }

    private void holds(String expression, Object value) {
        lines.add("_Static_assert((%s) == %s, \"\");".formatted(expression, value));
    }

    private static String inNccl(String name) {
        return name.matches("NCCL_(UNIQUE|CONFIG)_.*") ? name : camel(name);
    }

    private static String inCopy(String name) {
        if (name.equals("SIZE")) return "sizeof(CUDA_MEMCPY2D)";
        String member = camel(name);
        return "offsetof(CUDA_MEMCPY2D, "
                + (member.matches("(src|dst).*") ? member : name.charAt(0) + member.substring(1)) + ")";
    }

    private static String camel(String name) {
        return Pattern.compile("_(.)")
                .matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    private static Map<String, Integer> constants(Class<?> holder) throws IllegalAccessException {
        Map<String, Integer> all = new LinkedHashMap<>();
        for (Field field : holder.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) || field.getType() != int.class) continue;
            field.setAccessible(true);
            all.put(field.getName(), field.getInt(null));
        }
        return all;
    }

    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
