package io.rankwire.launcher.check;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.Providers;
import io.rankwire.launcher.Ulimits;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a rank finds on one host. As a program it prints that, and joins no job, so one bad host hides no other.
 *
 * @param stepsPerNs how fast one core computes
 * @param transports for each, why it is unavailable, or an empty string
 */
public record HostFacts(
        String jdk,
        int cores,
        double stepsPerNs,
        long openFiles,
        long processes,
        long lockedBytes,
        SortedMap<String, String> transports) {
    private static final int BATCHES = 400;
    private static final int STEPS = 100_000;

    public static void main(String[] args) {
        Settings settings = Settings.ofProcess();
        Records.print(
                Runtime.version(),
                System.getenv(JobSettings.HOST_CORES.variable()),
                measureCore(),
                Ulimits.soft("Max open files"),
                Ulimits.soft("Max processes"),
                Ulimits.soft("Max locked memory"));
        for (TransportProvider provider : Providers.installed()) {
            if (!provider.name().equals("sim")) Records.print(provider.name(), obstacle(provider, settings));
        }
    }

    static HostFacts of(List<List<String>> records) {
        List<String> first = records.getFirst();
        SortedMap<String, String> transports = new TreeMap<>();
        for (List<String> transport : records.subList(1, records.size()))
            transports.put(transport.get(0), transport.get(1));
        return new HostFacts(
                first.get(0),
                Integer.parseInt(first.get(1)),
                Double.parseDouble(first.get(2)),
                Long.parseLong(first.get(3)),
                Long.parseLong(first.get(4)),
                Long.parseLong(first.get(5)),
                transports);
    }

    List<String> available() {
        return transports.entrySet().stream()
                .filter(entry -> entry.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String obstacle(TransportProvider provider, Settings settings) {
        String exclusion = Providers.exclusion(provider, settings, false);
        try {
            if (exclusion.isEmpty()) provider.describe(settings.given());
            return exclusion;
        } catch (TransportUnavailableException e) {
            return String.valueOf(e.getMessage());
        }
    }

    /** The best of many short batches, so that neither the interpreter nor another process counts. */
    private static double measureCore() {
        long bestNs = Long.MAX_VALUE;
        long state = 1;
        for (int batch = 0; batch < BATCHES; batch++) {
            long startNs = System.nanoTime();
            state = churn(state);
            bestNs = Math.min(bestNs, System.nanoTime() - startNs);
        }
        return state == 0 ? 0 : (double) STEPS / (double) Math.max(1, bestNs);
    }

    /** Each step needs the last, so every compiler's code takes the same cycles. It never reaches 0. */
    private static long churn(long state) {
        for (int i = 0; i < STEPS; i++) state = (state ^ (state >>> 29)) * 0x9e3779b97f4a7c15L;
        return state;
    }
}
