package io.rankwire.internal.topology;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads Slurm's {@code topology.conf}, with switches or blocks. A switch or host below several switches counts under the
 * first, since spines that serve the same leaves are one tier. {@code LinkSpeed} has no unit, and is ignored as in Slurm.
 */
public final class TopologyFile {
    /** In the whole file. */
    private static final int MAX_NAMES = 1 << 20;

    private static final String ORIGIN = "#@line ";

    private static final Set<String> KEYS =
            Set.of("switchname", "blockname", "nodes", "switches", "linkspeed", "blocksizes");

    /** Its line is written as {@code file:number}. */
    private record Entry(String line, String name, List<String> hosts, List<String> switches) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Entry> parents = new HashMap<>();
    private final Map<String, Integer> heights = new HashMap<>();
    private final Map<String, Topology.Switch> added = new HashMap<>();
    private int names;

    private TopologyFile() {}

    /** A comment which says that the next line was written at this place. */
    public static String origin(String file, int line) {
        return ORIGIN + line + " " + file.replaceAll("\\R", "?") + "\n";
    }

    /** Throws {@link IllegalArgumentException} with the file's name and the line. */
    public static Topology parse(String file, String text) {
        var reader = new TopologyFile();
        List<String> lines = text.lines().toList();
        var statement = new StringBuilder();
        String first = file + ":1";
        String last = first;
        int lineInFile = 0;
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            if (line.matches(ORIGIN + "\\d{1,9} .+")) {
                String[] words = line.split(" ", 3);
                lineInFile = Integer.parseInt(words[1]) - 1;
                file = words[2];
                continue;
            }
            last = file + ":" + ++lineInFile;
            if (statement.isEmpty()) first = last;
            String content = line.split("#", 2)[0].replaceAll("\\h", " ").strip();
            boolean continues = content.endsWith("\\");
            statement.append(content, 0, content.length() - (continues ? 1 : 0));
            if (continues && number < lines.size()) continue;
            try {
                if (!statement.isEmpty())
                    reader.read(first, statement.toString().strip());
            } catch (IllegalArgumentException e) {
                throw error(first, String.valueOf(e.getMessage()));
            }
            statement.setLength(0);
        }
        return reader.build(last);
    }

    private void read(String line, String statement) {
        String tidy =
                statement.replaceAll("\\s+", " ").replaceAll(" ?([=,]) ?", "$1").replace("\"", "");
        Map<String, String> fields = new HashMap<>();
        for (String word : tidy.split(" ", -1)) {
            String[] sides = word.split("=", -1);
            if (sides.length != 2 || !KEYS.contains(key(sides[0]))) {
                throw new IllegalArgumentException("expected SwitchName=, Nodes=, Switches=, LinkSpeed=, BlockName= or "
                        + "BlockSizes= with a value, not '" + word.substring(0, Math.min(60, word.length())) + "'");
            }
            if (fields.put(key(sides[0]), sides[1]) != null) {
                throw new IllegalArgumentException(sides[0] + " is given twice");
            }
        }
        if (fields.keySet().equals(Set.of("blocksizes"))) return;
        String name = fields.getOrDefault("switchname", fields.getOrDefault("blockname", ""));
        if (name.isEmpty()) throw new IllegalArgumentException("the line needs a SwitchName= or BlockName=");
        var entry = new Entry(line, name, expand(fields.get("nodes")), expand(fields.get("switches")));
        if (fields.containsKey("switchname")
                && entry.hosts().isEmpty()
                && entry.switches().isEmpty()) {
            throw new IllegalArgumentException("switch " + name + " has neither Nodes= nor Switches=");
        }
        Entry earlier = entries.putIfAbsent(key(name), entry);
        if (earlier != null) {
            int colon = earlier.line().lastIndexOf(':');
            String other = line.startsWith(earlier.line().substring(0, colon + 1))
                    ? ""
                    : " of " + earlier.line().substring(0, colon);
            throw new IllegalArgumentException(
                    name + " is already defined on line " + earlier.line().substring(colon + 1) + other);
        }
    }

    private List<String> expand(@Nullable String list) {
        List<String> expanded = list == null ? List.of() : NameRanges.expand(list, MAX_NAMES - names);
        names += expanded.size();
        return expanded;
    }

    private Topology build(String lastLine) {
        for (Entry entry : entries.values()) height(entry, new ArrayList<>());
        for (Entry entry : entries.values()) {
            for (String child : new HashSet<>(entry.switches())) parents.putIfAbsent(key(child), entry);
        }
        var topology = new Topology(lastLine);
        for (Entry entry : entries.values()) {
            for (String host : entry.hosts()) topology.addHost(host, add(entry, topology));
        }
        if (topology.isEmpty()) throw error(lastLine, "the file names no host; expected SwitchName=s0 Nodes=n[1-8]");
        return topology;
    }

    /** Walks down from a switch, which finds unknown switches and cycles. */
    private int height(Entry entry, List<String> path) {
        Integer known = heights.get(key(entry.name()));
        if (known != null) return known;
        path.add(entry.name());
        int height = 1;
        for (String name : entry.switches()) {
            Entry child = entries.get(key(name));
            if (child == null) throw error(entry.line(), "no SwitchName= line defines the switch " + name);
            if (path.contains(child.name())) {
                String cycle = String.join(" > ", path.subList(path.indexOf(child.name()), path.size()));
                throw error(entry.line(), "the switches form a cycle: " + cycle + " > " + child.name());
            }
            height = Math.max(height, 1 + (path.size() > Topology.MAX_DEPTH ? path.size() : height(child, path)));
        }
        if (height > Topology.MAX_DEPTH) {
            throw error(entry.line(), "there are more than " + Topology.MAX_DEPTH + " tiers of switches");
        }
        path.removeLast();
        heights.put(key(entry.name()), height);
        return height;
    }

    private Topology.Switch add(Entry entry, Topology topology) {
        Topology.Switch known = added.get(key(entry.name()));
        if (known == null) {
            Entry parent = parents.get(key(entry.name()));
            Topology.Switch above = parent == null ? null : add(parent, topology);
            known = topology.addSwitch(entry.name(), above, Topology.UNKNOWN, 0);
            added.put(key(entry.name()), known);
        }
        return known;
    }

    private static IllegalArgumentException error(String line, String message) {
        return new IllegalArgumentException(line + ": " + message);
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
