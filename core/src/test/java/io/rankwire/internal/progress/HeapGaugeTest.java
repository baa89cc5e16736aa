package io.rankwire.internal.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class HeapGaugeTest {
    @Test
    void aHeapThatHoldsLittleMoreThanTheReserveHasNoRoom() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process process = new ProcessBuilder(
                        java, "-Xmx32m", "-XX:+UseSerialGC", "-cp", classPath, Filler.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .endsWith("empty true, full false, 1.5 MiB false, 4.5 MiB true");
    }

    /** Fills its heap, and gives it back in steps. */
    static final class Filler {
        static byte[] little = new byte[3 << 19];
        static byte[] more = new byte[3 << 20];
        static Object[] hog;

        private Filler() {}

        public static void main(String[] args) {
            boolean empty = HeapGauge.hasRoom();
            boolean full = true;
            try {
                for (int i = 0; i < 1_000_000; i++) hog = new Object[] {hog, new byte[1024]};
            } catch (OutOfMemoryError expected) {
                full = HeapGauge.hasRoom();
            }
            little = null;
            boolean withLittle = HeapGauge.hasRoom();
            more = null;
            boolean withMore = HeapGauge.hasRoom();
            hog = null;
            System.out.print("empty " + empty + ", full " + full + ", 1.5 MiB " + withLittle + ", 4.5 MiB " + withMore);
        }
    }
}
