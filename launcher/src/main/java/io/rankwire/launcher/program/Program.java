package io.rankwire.launcher.program;

import io.rankwire.internal.control.RankMain;
import io.rankwire.launcher.Api;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.agent.Order;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * What the ranks of one program run.
 *
 * @param jvmOptions the user's, in which {@code {rank}} is still to be filled in
 * @param launch the rest of the command line: the paths, the main class and the arguments
 * @param modular whether the program starts as a module, and so without {@link RankMain}
 * @param paths its class path and module path, on this host
 */
public record Program(List<String> jvmOptions, List<String> launch, boolean modular, List<Path> paths) {
    /** Compiles a source file if that is the program. With {@code stage}, all of both paths joins the shipment. */
    public static Program prepare(
            JavaCommand command, Library library, Api api, int ranks, boolean stage, Shipment shipment)
            throws IOException {
        List<String> options = new ArrayList<>(command.options());
        options.removeIf(option -> option.startsWith("--source="));
        List<String> launch = new ArrayList<>();
        List<Path> modules = entries(command.modulePath());
        List<Path> classes = entries(userClassPath(command, stage));
        String mainClass = command.target();
        if (command.mode() == JavaCommand.Mode.JAR)
            mainClass = readManifest(Path.of(command.target()), options, classes);

        // jrun's Rankwire comes before one that the program bundles, since it must match the agent. The program's
        // own Netty or Agrona comes before Rankwire's, as it would in a Maven build.
        boolean modular = command.mode() == JavaCommand.Mode.MODULE;
        List<Path> withLibrary = modular ? modules : classes;
        withLibrary.addAll(0, library.ownJars(api));
        withLibrary.addAll(library.dependencies());

        List<String> classPath = place(classes, stage, shipment);
        if (command.mode() == JavaCommand.Mode.SOURCE) {
            SourceProgram source = SourceProgram.of(command, classes);
            classPath.add(library.ownJars(api).size(), shipment.addClasses(source.classes()));
            mainClass = source.mainClass();
        }
        if (!classPath.isEmpty()) launch.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
        if (!modules.isEmpty())
            launch.addAll(List.of("-p", String.join(File.pathSeparator, place(modules, stage, shipment))));
        launch.addAll(List.of(modular ? "-m" : RankMain.class.getName(), mainClass));
        // MPJ Express starts a program with its rank, the number of ranks and the name of a device.
        if (api == Api.MPJ) launch.addAll(List.of(Order.RANK, Integer.toString(ranks), "rankwire"));
        launch.addAll(command.arguments());
        return new Program(
                options,
                launch,
                modular,
                Stream.concat(classes.stream(), modules.stream()).toList());
    }

    private static String userClassPath(JavaCommand command, boolean stage) {
        if (command.mode() == JavaCommand.Mode.JAR) return "";
        if (!command.classPath().isEmpty()) return command.classPath();
        // Shipping the whole working directory would be a surprise for a source file or a module.
        boolean here =
                command.mode() == JavaCommand.Mode.CLASS || (command.mode() == JavaCommand.Mode.SOURCE && !stage);
        return System.getenv().getOrDefault("CLASSPATH", here ? "." : "");
    }

    /** A path's entries, with {@code folder/*} expanded here, so that all hosts agree on the order. */
    private static List<Path> entries(String path) throws IOException {
        List<Path> entries = new ArrayList<>();
        if (path.isEmpty()) return entries;
        for (String entry : path.split(File.pathSeparator, -1)) {
            if (!entry.equals("*") && !entry.endsWith(File.separator + "*")) {
                entries.add(Path.of(entry.isEmpty() ? "." : entry));
                continue;
            }
            Path folder = Path.of(entry.substring(0, entry.length() - 1));
            if (!Files.isDirectory(folder)) continue;
            try (Stream<Path> files = Files.list(folder)) {
                files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                        .sorted()
                        .forEach(entries::add);
            }
        }
        return entries;
    }

    private static List<String> place(List<Path> entries, boolean stage, Shipment shipment) throws IOException {
        List<String> placed = new ArrayList<>();
        for (Path entry : entries) placed.add(stage ? shipment.add(entry) : entry.toString());
        return placed;
    }

    /** Does what {@code java -jar} would, which allows nothing else on the class path. Returns the main class. */
    private static String readManifest(Path jar, List<String> options, List<Path> classPath) {
        Attributes manifest;
        try (var file = new JarFile(jar.toFile())) {
            Manifest found = file.getManifest();
            manifest = found == null ? new Attributes() : found.getMainAttributes();
        } catch (IOException e) {
            throw LaunchException.usage(
                    "cannot read the jar " + jar + ": " + (Files.exists(jar) ? e.getMessage() : "no such file"));
        }
        List<String> mainClass = words(manifest, "Main-Class");
        if (mainClass.isEmpty())
            throw LaunchException.usage(jar + " has no Main-Class; run it with -cp " + jar + " CLASS");
        if (!words(manifest, "Launcher-Agent-Class").isEmpty()) {
            throw LaunchException.usage(jar + " has a Launcher-Agent-Class; run it with -javaagent and -cp");
        }
        for (String name : words(manifest, "Add-Opens")) options.add("--add-opens=" + name + "=ALL-UNNAMED");
        for (String name : words(manifest, "Add-Exports")) options.add("--add-exports=" + name + "=ALL-UNNAMED");
        classPath.add(jar);
        for (String url : words(manifest, "Class-Path")) {
            try {
                URI entry = jar.toRealPath().toUri().resolve(url);
                if ("file".equals(entry.getScheme())) classPath.add(Path.of(entry));
            } catch (IOException | IllegalArgumentException e) {
                throw LaunchException.usage(jar + ": cannot follow Class-Path entry " + url + ": " + e.getMessage());
            }
        }
        return mainClass.getFirst();
    }

    private static List<String> words(Attributes manifest, String name) {
        String value = manifest.getValue(name);
        return value == null || value.isBlank()
                ? List.of()
                : List.of(value.strip().split("\\s+"));
    }
}
