package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Call;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Bends the model's times through the measured ones, for one collective on one communicator. Between two measured sizes
 * the ratio of the two is interpolated, and beyond them it stays, so tuning brings no cliffs.
 */
final class Corrections {
    /** For each algorithm, the logarithm of measured over predicted time, by the logarithm of the size. */
    private final Map<String, NavigableMap<Double, Double>> curves = new LinkedHashMap<>();

    Corrections(Planner planner, @Nullable Tuning tuning, Call call) {
        if (tuning == null) return;
        int hosts = planner.placement().hosts();
        for (Tuning.Series series : tuning.series()) {
            if (series.collective() != call.collective()) continue;
            if (series.ranks() != planner.placement().size() || series.hosts() != hosts) continue;
            NavigableMap<Double, Double> curve = new TreeMap<>();
            for (var time : series.nanosByBytes().entrySet()) {
                double bytes = (double) time.getKey();
                double predicted = planner.modelNanos(series.algorithm(), call, bytes);
                if (predicted > 0) curve.put(StrictMath.log1p(bytes), StrictMath.log(time.getValue() / predicted));
            }
            if (!curve.isEmpty()) curves.put(series.algorithm(), curve);
        }
    }

    boolean covers(String algorithm) {
        return curves.containsKey(algorithm);
    }

    /** An algorithm that was not measured is taken to be as far off as the others on average. */
    double factor(String algorithm, double bytes) {
        if (curves.isEmpty()) return 1;
        double size = StrictMath.log1p(bytes);
        NavigableMap<Double, Double> own = curves.get(algorithm);
        if (own != null) return StrictMath.exp(at(own, size));
        double sum = 0;
        for (var curve : curves.values()) sum += at(curve, size);
        return StrictMath.exp(sum / curves.size());
    }

    private static double at(NavigableMap<Double, Double> curve, double size) {
        var below = curve.floorEntry(size);
        var above = curve.higherEntry(size);
        if (below == null) return curve.firstEntry().getValue();
        if (above == null) return below.getValue();
        double weight = (size - below.getKey()) / (above.getKey() - below.getKey());
        return below.getValue() + weight * (above.getValue() - below.getValue());
    }
}
