package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several programs in one job. */
class AppFileTest {
    @TempDir
    Path folder;

    @Tag("testbed")
    @ParameterizedTest
    @ValueSource(strings = {"1", "host"})
    void twoProgramsWithClassesOfOneNameShareAWorld(String ranksPerJvm) throws IOException {
        for (String name : new String[] {"boss", "worker"}) {
            Files.writeString(
                    Files.createDirectory(folder.resolve(name)).resolve("Main.java"), """
                    void main(String[] args) {
                        try (var job = io.rankwire.Rankwire.join()) {
                            int sum = job.world().allReduce(1, io.rankwire.Op.SUM);
                            IO.println("NAME " + System.getenv("WHO") + " " + sum + " " + List.of(args));
                        }
                    }
                    """.replace("NAME", name));
        }
        Files.writeString(
                folder.resolve("app"), "-n 1 boss/Main.java 'a b'\n-n 2 -x WHO=w{rank} -Xss2m worker/Main.java\n");
        Result result =
                jrun("--app", "app", "--ranks-per-jvm", ranksPerJvm).in(folder).run();
        assertThat(result.succeeded().lines())
                .containsExactlyInAnyOrder("boss null 3 [a b]", "worker w1 3 []", "worker w2 3 []");
    }

    @Test
    void aProgramMayHaveHostsOfItsOwn() throws IOException {
        Files.writeString(folder.resolve("app"), "-n 1 A\n-n 2 -H gpu:2 B\n-n 2 C\n");
        assertThat(jrun("--app", "app", "-H", "a:2,b", "--dry-run")
                        .in(folder)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("0 a", "1 gpu", "2 gpu", "3 a", "4 b");
    }

    @Test
    void mpirunsColonDrawsAWarningAndStaysAnArgument() {
        Result result = jrun("-n", "1")
                .program(Plain.class, "echo", ":", "-n", "2", "B")
                .run();
        assertThat(result.succeeded().saidOnce("use --app FILE").lines()).containsExactly("[<:>, <-n>, <2>, <B>]");
    }
}
