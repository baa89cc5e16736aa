package io.rankwire.simulator.internal.replay;

import java.util.Locale;

/** A drawing 1,000 units wide. What is put in must need no escapes. */
final class Svg {
    private final StringBuilder text = new StringBuilder();

    Svg(int height, String label) {
        add("<svg viewBox='0 0 1000 %d' role='img' aria-label='%s'>", height, label);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    void add(String format, Object... arguments) {
        text.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }

    void text(double x, double y, String anchor, String words) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, words);
    }

    void line(double x1, double y1, double x2, double y2, String colour, double width) {
        add("<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='%.1f'/>", x1, y1, x2, y2, colour, width);
    }

    String end() {
        return text + "</svg>";
    }
}
