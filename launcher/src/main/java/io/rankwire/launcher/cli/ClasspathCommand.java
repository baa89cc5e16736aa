package io.rankwire.launcher.cli;

import io.rankwire.launcher.Api;
import io.rankwire.launcher.Library;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints the library's class path. */
@Command(
        name = "jrun classpath",
        mixinStandardHelpOptions = true,
        description = "Prints the library's jars, for javac and for other launchers.")
final class ClasspathCommand implements Callable<Integer> {
    @Option(
            names = "--api",
            paramLabel = "NAME",
            description = "The dialect of the mpi package: openmpi (the default) or mpj.")
    Api api = Api.OPENMPI;

    @Override
    public Integer call() throws IOException {
        Library library = Library.installed();
        System.out.println(Stream.concat(library.ownJars(api).stream(), library.dependencies().stream())
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator)));
        return 0;
    }
}
