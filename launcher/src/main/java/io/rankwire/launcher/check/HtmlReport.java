package io.rankwire.launcher.check;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A check's results as one page that needs no other file: the problems, the matrix of links, and the hosts. */
public final class HtmlReport {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <title>jrun check</title>
            <style>
            body { font: 14px system-ui, sans-serif; margin: 2em; color: #222; background: white }
            table { border-collapse: collapse }
            th, td { border: 1px solid #ccc; padding: 4px 8px; text-align: left; white-space: nowrap }
            li { margin-bottom: .5em; white-space: pre-line }
            .matrix td { text-align: center; font-variant-numeric: tabular-nums }
            .slow { background: #f4a582; font-weight: bold }
            .dead { outline: 3px solid #b2182b; outline-offset: -3px }
            </style>
            <h1>jrun check</h1>
            """;

    private final Findings findings;
    private final Survey survey;
    private final Map<List<Integer>, Speed> links = new HashMap<>();
    private final Map<List<Integer>, String> deadRails = new HashMap<>();
    private final StringBuilder page = new StringBuilder(HEAD);

    private HtmlReport(Findings findings) {
        this.findings = findings;
        survey = findings.survey;
        for (Speed link : survey.links) links.put(List.of(link.low(), link.high()), link);
        for (Reach rail : survey.rails) {
            if (!rail.fault().isEmpty())
                deadRails.merge(
                        List.of(rail.from(), rail.to()), "dead: " + rail.rail(), (one, other) -> one + "; " + other);
        }
    }

    public static String of(Findings findings) {
        var report = new HtmlReport(findings);
        report.addProblems();
        report.addMatrix();
        report.addHosts();
        return report.page + "</html>\n";
    }

    private void addProblems() {
        page.append("<h2>").append(TextReport.verdict(findings)).append("</h2>\n<ul>\n");
        for (Findings.Problem problem : findings.problems)
            page.append(
                    "<li><b>" + escape(problem.fault()) + "</b><br>Remedy: " + escape(problem.remedy()) + "</li>\n");
        page.append("</ul>\n");
    }

    private void addMatrix() {
        page.append(
                        "<h2>Links</h2>\n<p>Deeper blue is more bandwidth, and orange is slow. A red frame marks a rail on which the")
                .append(
                        " row's host cannot reach the column's. An empty cell was not measured.</p>\n<table class=matrix>\n<tr><td>");
        int hosts = survey.hosts.size();
        for (int to = 0; to < hosts; to++) page.append("<th>").append(escape(survey.name(to)));
        double best = survey.links.stream()
                .mapToDouble(Speed::megabytesPerSecond)
                .max()
                .orElse(1);
        for (int from = 0; from < hosts; from++) {
            page.append("\n<tr><th>").append(escape(survey.name(from)));
            for (int to = 0; to < hosts; to++) addCell(from, to, best);
        }
        page.append("\n</table>\n");
    }

    private void addCell(int from, int to, double best) {
        Speed link = links.get(List.of(Math.min(from, to), Math.max(from, to)));
        String dead = deadRails.getOrDefault(List.of(from, to), "");
        boolean slow = link != null && findings.slow.contains(link);
        page.append("<td");
        if (slow || !dead.isEmpty())
            page.append(" class='" + ((slow ? "slow " : "") + (dead.isEmpty() ? "" : "dead")).strip() + "'");
        if (link != null && !slow)
            page.append(String.format(
                    Locale.ROOT, " style='background:rgba(67,147,195,%.2f)'", 0.6 * link.megabytesPerSecond() / best));
        page.append('>');
        if (link != null) {
            page.append(String.format(
                    Locale.ROOT,
                    "%.0f MB/s<br>%.1f µs<br>%s<br>",
                    link.megabytesPerSecond(),
                    link.latencyUs(),
                    escape(link.lane())));
        }
        page.append(escape(dead));
    }

    private void addHosts() {
        page.append("<h2>Hosts</h2>\n<table>");
        String tag = "<th>";
        for (List<String> row : TextReport.hostRows(survey)) {
            page.append("\n<tr>");
            for (String cell : row) page.append(tag).append(escape(cell));
            tag = "<td>";
        }
        page.append("\n</table>\n");
    }

    /** For text between tags; nothing of a host's goes into an attribute. */
    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
