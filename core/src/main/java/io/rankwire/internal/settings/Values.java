package io.rankwire.internal.settings;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the kinds of value that settings and options take. Letter case never matters. */
public final class Values {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-zµ]*)");

    private Values() {}

    public static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("expected true or false");
        };
    }

    public static int natural(String text) {
        if (!text.matches("\\d{1,9}")) throw new IllegalArgumentException("expected a whole number from 0");
        return Integer.parseInt(text);
    }

    /** A size such as {@code 512}, {@code 64K}, {@code 1.5MiB} or {@code 2g}; the units are powers of 1,024. */
    public static long bytes(String text) {
        String expected = "expected a size such as 512, 64K, 16M or 1G";
        Matcher quantity = quantity(text, expected);
        int shift = switch (quantity.group(2)) {
            case "", "b" -> 0;
            case "k", "kb", "kib" -> 10;
            case "m", "mb", "mib" -> 20;
            case "g", "gb", "gib" -> 30;
            case "t", "tb", "tib" -> 40;
            default -> throw new IllegalArgumentException(expected);
        };
        return scaled(quantity, 1L << shift);
    }

    /** A time such as {@code 500ms}, {@code 2.5s} or {@code 10m}; a bare number is seconds. */
    public static Duration duration(String text) {
        String expected = "expected a time such as 500ms, 30s, 10m or 2h";
        Matcher quantity = quantity(text, expected);
        long unitNs = switch (quantity.group(2)) {
            case "ns" -> 1;
            case "us", "µs" -> 1_000;
            case "ms" -> 1_000_000;
            case "", "s" -> 1_000_000_000;
            case "m", "min" -> 60_000_000_000L;
            case "h" -> 3_600_000_000_000L;
            default -> throw new IllegalArgumentException(expected);
        };
        return Duration.ofNanos(scaled(quantity, unitNs));
    }

    private static Matcher quantity(String text, String expected) {
        Matcher matcher = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!matcher.matches()) throw new IllegalArgumentException(expected);
        return matcher;
    }

    private static long scaled(Matcher quantity, long unit) {
        double value = Double.parseDouble(quantity.group(1)) * (double) unit;
        if (value >= 0x1p62) throw new IllegalArgumentException("the value is too large");
        return Math.round(value);
    }
}
