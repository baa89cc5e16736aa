package io.rankwire.simulator.internal.replay;

import java.util.Locale;

/** A self-contained HTML page on one replay. */
public final class Page {
    @SuppressWarnings("InlineFormatString") // A whole page would bury the call.
    private static final String TEMPLATE = """
            <!doctype html>
            <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
            <title>%1$s</title>
            <style>
            body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 1000px; margin: 2em auto; padding: 0 1em }
            h1 { font-size: 1.5em; margin-bottom: 0 } h2 { font-size: 1.15em; margin: 1.5em 0 0 }
            svg { width: 100%% } text { font-size: 13px; fill: #445 } p { margin: .3em 0; overflow-wrap: anywhere }
            pre { overflow-x: auto }
            </style></head><body>
            <h1>%1$s</h1>
            <p>Simulated on <code>%2$s</code>: <b>%3$,.1f µs</b> by <b>%4$s</b>, in %5$,d steps.</p>
            <h2>Load on the links</h2>
            <p>The share of that time for which each cable of the first rail sent, in its busier direction. A failed one is dashed.</p>
            %6$s<pre>%7$s</pre>
            <h2>Time against size</h2>
            <p>Each point is a replay. One that would have too many steps is left out.</p>
            %8$s</body></html>
            """;

    private Page() {}

    public static String of(Scenario scenario, Outcome outcome) {
        return String.format(
                Locale.ROOT,
                TEMPLATE,
                outcome.headline(),
                escaped(scenario.spec.text),
                outcome.nanos() / 1000,
                outcome.algorithm(),
                outcome.steps(),
                new FabricDrawing(outcome).svg(),
                escaped(outcome.fabric().busiestLinks(outcome.nanos())),
                new Chart(scenario, outcome).svg());
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
