package io.rankwire.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import io.rankwire.launcher.Caches;
import io.rankwire.launcher.LaunchException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A source file, and those that it uses beside it, compiled once for all ranks and in memory.
 *
 * @param classes by the path of the class file
 */
record SourceProgram(String mainClass, Map<String, byte[]> classes) {
    private static final List<String> SHARED_OPTIONS =
            List.of("--enable-preview", "--add-modules=", "--add-exports=", "--limit-modules=", "--source=");

    /** From the cache if nothing has changed. */
    static SourceProgram of(JavaCommand command, List<Path> classPath) throws IOException {
        Path folder = Caches.sources().orElse(null);
        if (folder == null || !command.modulePath().isEmpty()) return compile(command, classPath, _ -> {});
        List<String> identity = new ArrayList<>(options(command));
        identity.addAll(List.of(
                System.getProperty("java.runtime.version"),
                Path.of(command.target()).toAbsolutePath().toString()));
        for (Path entry : classPath) identity.add(entry.toAbsolutePath().toString());
        var cache = new SourceCache(folder, identity);
        SourceProgram program = cache.load();
        if (program != null) return program;
        program = compile(command, classPath, cache::watch);
        cache.store(program);
        return program;
    }

    /** {@code watcher} hears of each file and folder before the compiler looks at it. */
    private static SourceProgram compile(JavaCommand command, List<Path> classPath, Consumer<Path> watcher)
            throws IOException {
        Path file = Path.of(command.target());
        watcher.accept(file);
        classPath.forEach(watcher);
        if (!Files.isRegularFile(file)) throw LaunchException.usage("no such source file: " + file);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) throw LaunchException.usage("running a .java file needs a JDK, and this is only a JRE");
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            Map<String, byte[]> classes = new HashMap<>();
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            var task =
                    (JavacTask) compiler.getTask(null, files, _ -> {}, options(command), null, List.of(source(file)));
            CompilationUnitTree unit = task.parse().iterator().next();
            String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            String mainClass = prefix + mainClass(unit, file);
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(file, prefix)));
            // A second task, since the source path follows from the package. This one reports the errors.
            if (!compiler.getTask(
                            null,
                            inMemory(files, classes, watcher),
                            null,
                            options(command),
                            null,
                            List.of(source(file)))
                    .call()) {
                throw new LaunchException(LaunchException.FAILURE, "cannot compile " + file);
            }
            return new SourceProgram(mainClass, classes);
        } catch (IllegalArgumentException badOption) {
            throw LaunchException.usage(String.valueOf(badOption.getMessage()));
        }
    }

    private static List<String> options(JavaCommand command) {
        // A class file that is newer than its own source may still hold the old constants of another.
        List<String> options = new ArrayList<>(List.of("-proc:none", "-g", "-Xlint:-options", "-Xprefer:source"));
        command.options().stream()
                .filter(option -> SHARED_OPTIONS.stream().anyMatch(option::startsWith))
                .forEach(options::add);
        if (options.stream().noneMatch(option -> option.startsWith("--source="))) {
            options.add("--source=" + Runtime.version().feature());
        }
        if (!command.modulePath().isEmpty()) options.add("--module-path=" + command.modulePath());
        return options;
    }

    /** As for {@code java}: the first class if it has a main method, else the one named like the file. */
    private static String mainClass(CompilationUnitTree unit, Path file) {
        String fileName = file.getFileName().toString().replaceFirst("\\.java$", "");
        List<ClassTree> types = unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(ClassTree.class::cast)
                .toList();
        if (types.isEmpty()) return fileName;
        boolean firstHasMain = types.getFirst().getMembers().stream()
                .anyMatch(member ->
                        member instanceof MethodTree method && method.getName().contentEquals("main"));
        boolean hasNamesake =
                types.stream().anyMatch(type -> type.getSimpleName().contentEquals(fileName));
        return hasNamesake && !firstHasMain
                ? fileName
                : types.getFirst().getSimpleName().toString();
    }

    private static Path sourceRoot(Path file, String packagePrefix) {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().normalize().getParent());
        if (packagePrefix.isEmpty()) return folder;
        Path packagePath = Path.of(packagePrefix.replace('.', '/'));
        return folder.endsWith(packagePath)
                ? folder.resolve("../".repeat(packagePath.getNameCount())).normalize()
                : folder;
    }

    /** The file may have any name, and may begin with a byte-order mark or a {@code #!} line. */
    private static JavaFileObject source(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replaceFirst("^\uFEFF?(#!.*)?", "");
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public String getName() {
                return file.toString();
            }

            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }

            @Override
            public boolean isNameCompatible(String simpleName, Kind wanted) {
                return wanted == Kind.SOURCE && !simpleName.contains("-");
            }
        };
    }

    private static JavaFileManager inMemory(
            StandardJavaFileManager files, Map<String, byte[]> classes, Consumer<Path> watcher) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public Iterable<JavaFileObject> list(
                    Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
                    throws IOException {
                if (location == StandardLocation.CLASS_PATH || location == StandardLocation.SOURCE_PATH) {
                    // These include the jars that manifests add.
                    for (Path root : files.getLocationAsPaths(location))
                        watcher.accept(Files.isDirectory(root) ? root.resolve(packageName.replace('.', '/')) : root);
                }
                return super.list(location, packageName, kinds, recurse);
            }

            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override
                            public void close() {
                                classes.put(className.replace('.', '/') + ".class", toByteArray());
                            }
                        };
                    }
                };
            }
        };
    }
}
