package io.rankwire.launcher.check;

import io.rankwire.launcher.Ulimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A check's results for the terminal: the hosts, the links, and last the problems. */
public final class TextReport {
    /** Of more links than this, only the slow ones and a summary are listed. */
    private static final int MAX_LINKS = 45;

    private TextReport() {}

    public static String of(Findings findings) {
        var text = new StringBuilder(align(hostRows(findings.survey)));
        List<Speed> links = findings.survey.links;
        if (!links.isEmpty()) text.append('\n').append(align(linkRows(findings)));
        if (links.size() > MAX_LINKS) text.append("Of ").append(links.size()).append(" links, --html shows each.\n");
        text.append('\n').append(verdict(findings)).append('\n');
        for (Findings.Problem problem : findings.problems)
            text.append("\n- ")
                    .append(problem.fault())
                    .append("\n  Remedy: ")
                    .append(problem.remedy())
                    .append('\n');
        return text.toString();
    }

    static String verdict(Findings findings) {
        int count = findings.problems.size();
        return count == 0 ? "No problems found." : count == 1 ? "1 problem:" : count + " problems:";
    }

    /** The first row is the heading. */
    static List<List<String>> hostRows(Survey survey) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Host", "JDK", "Cores", "Open files", "Threads", "Locked KiB", "Transports"));
        for (int host = 0; host < survey.hosts.size(); host++) {
            HostFacts facts = survey.facts.get(host);
            rows.add(
                    facts == null
                            ? List.of(survey.name(host), "-", "-", "-", "-", "-", "-")
                            : List.of(
                                    survey.name(host),
                                    facts.jdk(),
                                    Integer.toString(facts.cores()),
                                    limit(facts.openFiles(), 1),
                                    limit(facts.processes(), 1),
                                    limit(facts.lockedBytes(), 1024),
                                    String.join(" ", facts.available())));
        }
        return rows;
    }

    private static List<List<String>> linkRows(Findings findings) {
        Survey survey = findings.survey;
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Between", "and", "Lane", "Latency, us", "MB/s", ""));
        boolean all = survey.links.size() <= MAX_LINKS;
        survey.links.stream()
                .filter(link -> all || findings.slow.contains(link))
                .sorted(Comparator.comparingInt(Speed::low).thenComparingInt(Speed::high))
                .limit(MAX_LINKS)
                .forEach(link -> rows.add(
                        row(survey.name(link.low()), survey.name(link.high()), link, findings.slow.contains(link))));
        if (!all) rows.add(row("a typical pair", "", Speed.typical(survey.links), false));
        return rows;
    }

    private static List<String> row(String low, String high, Speed link, boolean slow) {
        return List.of(
                low,
                high,
                link.lane(),
                String.format(Locale.ROOT, "%.1f", link.latencyUs()),
                String.format(Locale.ROOT, "%.0f", link.megabytesPerSecond()),
                slow ? "SLOW" : "");
    }

    private static String limit(long value, int unit) {
        return value == Ulimits.UNLIMITED ? "unlimited" : Long.toString(value / unit);
    }

    private static String align(List<List<String>> rows) {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++)
                widths[i] = Math.max(widths[i], row.get(i).length());
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int i = 0; i < widths.length; i++)
                line.append(row.get(i)).repeat(' ', widths[i] + 2 - row.get(i).length());
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
