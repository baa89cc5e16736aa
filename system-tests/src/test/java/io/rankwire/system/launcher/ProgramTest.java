package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Ports;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to name a program, and mistakes in doing so. */
class ProgramTest {
    @TempDir
    Path folder;

    @Test
    void runsACompactSourceFileWithItsNeighbours() throws IOException {
        Files.writeString(folder.resolve("Hi.java"), "\uFEFFvoid main() { IO.println(Words.hi()); }\r\n");
        Files.writeString(folder.resolve("Words.java"), "class Words { static String hi() { return \"hi\"; } }");
        assertThat(jrun("-n", "2", folder + "/Hi.java").run().succeeded().lines())
                .containsExactly("hi", "hi");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("Hi.java", "Words.java");
    }

    /** A transport that is never available. */
    public static final class Pigeon implements TransportProvider {
        @Override
        public String name() {
            return "pigeon";
        }

        @Override
        public int preference() {
            return 0;
        }

        @Override
        public boolean confidential() {
            return true;
        }

        @Override
        public List<String> describe(Map<String, String> settings) {
            return List.of();
        }

        @Override
        public Transport open(TransportContext context) throws TransportUnavailableException {
            throw new TransportUnavailableException("it is asleep");
        }
    }

    @Test
    void aProgramMayNameATransportThatItBrings() throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(TransportProvider.class.getName()), Pigeon.class.getName());
        String[] program = {"-cp", folder + ":" + Command.TEST_CLASSES, Probe.class.getName(), "hello"};
        assertThat(jrun("-n", "2", "--transports", "shm,pigeon")
                        .args(program)
                        .run()
                        .succeeded()
                        .lines())
                .hasSize(2);
        jrun("-n", "2", "--transports", "pidgin")
                .args(program)
                .run()
                .exitedWith(2)
                .saidOnce("aeron, pigeon, rdma");
    }

    @Test
    void runsAJarThatDoesNotBundleRankwire() {
        String jar = folder + "/my app.jar";
        tool("jar", "-c", "-f", jar, "-e", Probe.class.getName(), "-C", Command.TEST_CLASSES, ".");
        assertThat(jrun("-np", "2", "--stage", "-jar", jar, "hello")
                        .run()
                        .succeeded()
                        .lines())
                .hasSize(2);
    }

    @Test
    void runsAModule() throws IOException {
        Path info = Files.writeString(folder.resolve("module-info.java"), "module app { requires io.rankwire; }");
        Path main = Files.writeString(
                folder.resolve("Main.java"),
                "package p; public class Main { void main() { IO.println(getClass().getModule()); } }");
        tool("javac", "-p", Command.library(), "-d", folder + "/app", info.toString(), main.toString());
        assertThat(jrun("-n", "1", "-p", folder + "/app", "-m", "app/p.Main")
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("module app\n");
    }

    @Test
    void aModuleGetsNettysNativeLibraries() throws IOException {
        Path info = Files.writeString(folder.resolve("module-info.java"), "module app { requires io.rankwire; }");
        Path main = Files.writeString(
                folder.resolve("Main.java"),
                "package p; public class Main { void main() {"
                        + " try (var job = io.rankwire.Rankwire.join()) { job.world().barrier(); } } }");
        tool("javac", "-p", Command.library(), "-d", folder + "/app", info.toString(), main.toString());
        assertThat(jrun("-n", "2", "--virtual-hosts", "2", "--tls", "-verbose:class")
                        .args("-p", folder + "/app", "-m", "app/p.Main")
                        .run()
                        .succeeded()
                        .out())
                .contains(".EpollStream ", ".BoringTlsStream ");
    }

    @Test
    void passesArgumentsOnExactly() {
        Result result = jrun("-n", "2")
                .program(Plain.class, "echo")
                .args(Plain.AWKWARD)
                .run()
                .succeeded();
        assertThat(result.lines()).containsExactly(Plain.show(Plain.AWKWARD), Plain.show(Plain.AWKWARD));
    }

    @Test
    void reportsACompileErrorOnce() throws IOException {
        Files.writeString(folder.resolve("Bad.java"), "void main() { int x = 1 }");
        assertThat(jrun("-n", "4", "Bad.java")
                        .in(folder)
                        .run()
                        .exitedWith(1)
                        .saidOnce("Bad.java:1")
                        .out())
                .isEmpty();
    }

    @Test
    void reportsAMissingClassOnce() {
        jrun("-n", "4", "com.acme.Gone")
                .run()
                .exitedWith(2)
                .saidOnce("could not find or load main class com.acme.Gone");
    }

    @Test
    void reportsBadOptionsOnce() {
        jrun("-n", "4", "-XX:+NoSuchFlag", "Main").run().exitedWith(2).saidOnce("NoSuchFlag");
        jrun("-n", "4", "--hostfiel", "x", "Main").run().exitedWith(2).saidOnce("unknown option --hostfiel");
        jrun("-n", "0", "Main").run().exitedWith(2).saidOnce("-n 0");
        jrun("-n", "2", "--debug", "2", "Main").run().exitedWith(2).saidOnce("from 0 to 1");
        jrun("Main").env("RANKWIRE_TLS", "maybe").run().exitedWith(2).saidOnce("RANKWIRE_TLS=maybe");
    }

    @Test
    void warnsOnceOfAMisspeltSetting() {
        jrun("-n", "3")
                .env("RANKWIRE_TRANSPORT", "shm")
                .program(Probe.class, "hello")
                .run()
                .succeeded()
                .saidOnce("did you mean RANKWIRE_TRANSPORTS");
    }

    @Test
    void aRankWaitsForItsDebugger() throws IOException {
        int port = Ports.free();
        try (Running job = jrun("-n", "2", "--debug", "1", "--debug-port", Integer.toString(port - 1))
                .program(Plain.class, "echo")
                .start()) {
            job.awaitOut("\\[]", 1).await("the debugger's port", Duration.ofSeconds(60), () -> attachAndLeave(port));
            assertThat(job.finish()
                            .succeeded()
                            .saidOnce("debugger at 127.0.0.1:" + port)
                            .lines())
                    .containsExactly("[]", "[]");
        }
    }

    /** A JVM goes on when its debugger leaves. */
    private static boolean attachAndLeave(int port) {
        byte[] handshake = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
        try (var debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
            debugger.getOutputStream().write(handshake);
            assertThat(debugger.getInputStream().readNBytes(handshake.length)).isEqualTo(handshake);
            return debugger.getInputStream().read() >= 0; // The event that says that it has started, suspended.
        } catch (IOException notYet) {
            return false;
        }
    }

    @Test
    void findsAJdkWhenJavaHomeIsWrong() {
        assertThat(jrun("--version")
                        .env("JAVA_HOME", folder)
                        .env("PATH", Path.of(Command.JAVA).getParent() + ":" + System.getenv("PATH"))
                        .run()
                        .succeeded()
                        .out())
                .matches("jrun \\d.*\n");
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
