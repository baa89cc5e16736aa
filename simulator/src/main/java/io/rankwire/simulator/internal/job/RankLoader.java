package io.rankwire.simulator.internal.job;

import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.internal.job.RankHost;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.transport.RdmaTransport;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Loads the class path anew for one rank, so that ranks share no static fields. Only Rankwire's core, its RDMA transport and this
 * module are common to all. Calls of {@code System.exit} and {@code System.nanoTime} are pointed at {@link RankSystem}.
 */
final class RankLoader extends URLClassLoader implements RankHost {
    private static final ClassLoader COMMON = RankLoader.class.getClassLoader();
    private static final Set<String> REDIRECTED = Set.of("exit", "nanoTime");
    private static final List<String> COMMON_JARS = Stream.of(Rankwire.class, RdmaTransport.class, RankLoader.class)
            .map(type ->
                    type.getProtectionDomain().getCodeSource().getLocation().toString())
            .toList();

    /** Rewriting is slow, and the same for all ranks. Empty for a class that needs none. */
    private static final Map<String, byte[]> REWRITTEN = new java.util.concurrent.ConcurrentHashMap<>();

    static {
        registerAsParallelCapable();
    }

    private final SimulatedRank rank;

    RankLoader(SimulatedRank rank) throws IOException {
        super(classPath(), ClassLoader.getPlatformClassLoader());
        this.rank = rank;
    }

    @Override
    public Job join(Settings settings) {
        return rank.join(settings);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        URL file = findResource(name.replace('.', '/') + ".class");
        if (file == null) throw new ClassNotFoundException(name);
        if (COMMON_JARS.stream().anyMatch(file.toString()::contains)) return COMMON.loadClass(name);
        byte[] rewritten = REWRITTEN.computeIfAbsent(name, _ -> rewrite(file));
        return rewritten.length == 0 ? super.findClass(name) : defineClass(name, rewritten, 0, rewritten.length);
    }

    private static URL[] classPath() throws IOException {
        List<URL> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1))
            entries.add(new File(entry).getCanonicalFile().toURI().toURL());
        return entries.toArray(URL[]::new);
    }

    private static byte[] rewrite(URL file) {
        byte[] original;
        try (InputStream in = file.openStream()) {
            original = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String text = new String(original, StandardCharsets.ISO_8859_1);
        if (!text.contains("java/lang/System") || REDIRECTED.stream().noneMatch(text::contains)) return new byte[0];
        ClassFile files = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(java.lang.classfile.ClassHierarchyResolver.defaultResolver()
                        .orElse(java.lang.classfile.ClassHierarchyResolver.ofResourceParsing(COMMON))));
        return files.transformClass(files.parse(original), ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof InvokeInstruction call
                    && call.owner().asInternalName().equals("java/lang/System")
                    && REDIRECTED.contains(call.name().stringValue())) {
                code.invokestatic(
                        ClassDesc.of(RankSystem.class.getName()), call.name().stringValue(), call.typeSymbol());
            } else {
                code.with(element);
            }
        }));
    }
}
