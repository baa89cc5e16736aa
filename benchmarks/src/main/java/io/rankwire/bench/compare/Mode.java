package io.rankwire.bench.compare;

import java.util.List;
import java.util.Locale;

/** How ranks are put into JVMs. */
enum Mode {
    DEFAULT,
    HOST;

    List<String> options() {
        return this == HOST ? List.of("--ranks-per-jvm", "host") : List.of();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
