package io.rankwire.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler compare every size, offset and constant of the binding with the installed header. */
@Tag("testbed")
class HeaderTest {
    /** The fields that lie in a nested struct or union. */
    private static final Map<String, String> NESTED = Map.of(
            "context\\.(po.*|req.*)", "ops.$1",
            "srq_init_attr\\.(.*)", "attr.$1",
            "qp_init_attr\\.(max_.*)", "cap.$1",
            "ah_attr\\.(dgid|sgid_index|hop_limit|traffic_class)", "grh.$1",
            "send_wr\\.(rdma|ud)_(.*)", "wr.$1.$2");

    @Test
    void theBindingMatchesVerbsH(@TempDir Path folder) throws Exception {
        List<String> lines = new ArrayList<>(List.of("#include <infiniband/verbs.h>"));
        for (Class<?> group :
                Class.forName("io.rankwire.rdma.internal.ibverbs.Abi").getDeclaredClasses()) {
            String struct =
                    group.getSimpleName().replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
            for (var field : group.getFields()) {
                field.setAccessible(true);
                String expression = expression(struct, field.getName());
                lines.add("_Static_assert(%s == %d, \"%s\");".formatted(expression, field.getInt(null), expression));
            }
        }
        for (Object event :
                Class.forName("io.rankwire.rdma.internal.verbs.AsyncEvent$Type").getEnumConstants())
            lines.add(
                    "_Static_assert(IBV_EVENT_%s == %d, \"%s\");".formatted(event, ((Enum<?>) event).ordinal(), event));
        assertThat(lines).hasSizeGreaterThan(100);
        Command.of(
                        "gcc",
                        "-fsyntax-only",
                        Files.write(folder.resolve("abi.c"), lines).toString())
                .run()
                .succeeded();
    }

    private static String expression(String struct, String name) {
        if (struct.equals("ibv")) return "IBV_" + name;
        if (name.equals("SIZE")) return "sizeof(struct ibv_" + struct + ")";
        String member = name.toLowerCase(Locale.ROOT);
        String full = struct + "." + member;
        for (var rule : NESTED.entrySet()) {
            if (full.matches(rule.getKey())) member = full.replaceFirst(rule.getKey(), rule.getValue());
        }
        return "offsetof(struct ibv_" + struct + ", " + member + ")";
    }
}
