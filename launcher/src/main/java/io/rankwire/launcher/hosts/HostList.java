package io.rankwire.launcher.hosts;

import io.rankwire.internal.control.Rendezvous;
import io.rankwire.internal.topology.TextFile;
import io.rankwire.launcher.LaunchException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads hostfiles and {@code -H} lists. A host that is named again gains slots, and keeps its first place. */
public final class HostList {
    private static final int MAX_FILE_MEBIBYTES = 4;
    private static final int MAX_ENTRY_CHARS = 4096;
    private static final int MAX_MENTIONS = 1 << 20;
    private static final Pattern BRACKETED_V6 = Pattern.compile("([^\\[]*@)?\\[([^\\]]*:[^\\]]*)](?::(.*))?");

    /** The host, its slots, its queue, and its processors, which may have commas. */
    private static final Pattern GRID_ENGINE = Pattern.compile(
            "\\h*+(\\S++)\\h++(\\d++)\\h++(?:[^\\s=@]++@\\S++(?:\\h++[^\\s=]++)?|[^\\s=]++\\h++[^\\s=]++)\\h*+");

    private final Map<String, Host> hosts = new LinkedHashMap<>();
    private int mentions;

    private HostList() {}

    public static List<Host> read(Path file) {
        if (!Files.exists(file)) throw LaunchException.usage("cannot read the hostfile " + file + ": no such file");
        try {
            return parseFile(file.toString(), TextFile.read(file.toString(), MAX_FILE_MEBIBYTES));
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }

    /** Each host once, with all its slots, which count as stated. */
    static List<Host> merge(List<Host> all) {
        Map<String, Host> hosts = new LinkedHashMap<>();
        for (Host host : all)
            hosts.merge(
                    key(host.name()),
                    new Host(host.name(), host.slots(), host.maxSlots(), true, host.port()),
                    HostList::sum);
        return List.copyOf(hosts.values());
    }

    static List<Host> parseFile(String name, String text) {
        var list = new HostList();
        List<String> lines = text.replace("\uFEFF", "").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            list.addAll(name + ":" + (i + 1), line.contains("#") ? line.substring(0, line.indexOf('#')) : line);
        }
        return list.result(name);
    }

    /** Reads {@code node1:8,node2:8}. */
    public static List<Host> parse(String text) {
        var list = new HostList();
        list.addAll("-H", text);
        return list.result("-H");
    }

    private List<Host> result(String source) {
        if (hosts.isEmpty()) throw LaunchException.usage(source + ": names no host");
        return List.copyOf(hosts.values());
    }

    private void addAll(String where, String line) {
        try {
            Matcher columns = GRID_ENGINE.matcher(line.replace('\u00A0', ' '));
            List<String> entries = HostPattern.items(
                    columns.matches() ? columns.group(1) + " slots=" + columns.group(2) : line.replace('\u00A0', ' '));
            for (String entry : entries) {
                // Some sites number their hosts, but after a name a number is a count in the wrong place.
                if (entry.matches("\\d+") && !entries.getFirst().matches("\\d+\\b.*"))
                    throw new IllegalArgumentException("'" + entry + "' is not a host name; write host:" + entry);
                add(entry);
            }
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(where + ": " + e.getMessage());
        }
    }

    private void add(String entry) {
        if (entry.length() > MAX_ENTRY_CHARS)
            throw new IllegalArgumentException("an entry has at most 4,096 characters");
        String[] words = entry.replaceAll("\\s+", " ")
                .replaceAll(" ?= ?", "=")
                .replaceAll(" ?: ", ":")
                .split(" ", -1);
        String pattern = words[0];
        int slots = 0;
        int maxSlots = Integer.MAX_VALUE;
        int port = 0;
        String user = "";
        Matcher v6 = BRACKETED_V6.matcher(pattern);
        if (v6.matches()) {
            pattern = Objects.toString(v6.group(1), "") + v6.group(2);
            if (v6.group(3) != null) slots = count(v6.group(3));
        } else if (pattern.contains(":") && !pattern.contains("::") && pattern.split(":", -1).length != 8) {
            slots = count(pattern.substring(pattern.indexOf(':') + 1));
            pattern = pattern.substring(0, pattern.indexOf(':'));
        }
        for (int i = 1; i < words.length; i++) {
            String value = words[i].substring(words[i].indexOf('=') + 1);
            switch (words[i].substring(0, words[i].indexOf('=') + 1).toLowerCase(Locale.ROOT)) {
                case "slots=", "cpu=", "count=" -> {
                    if (slots > 0) throw new IllegalArgumentException("the slots are given twice");
                    slots = count(value);
                }
                case "max_slots=", "max-slots=" -> maxSlots = count(value);
                case "port=" -> {
                    port = value.matches("\\d{1,5}") ? Integer.parseInt(value) : 0;
                    if (port < 1 || port > 65535)
                        throw new IllegalArgumentException("expected a port from 1 to 65535, not '" + value + "'");
                }
                case "user=", "username=", "user_name=", "user-name=" -> {
                    if (pattern.contains("@") || !user.isEmpty())
                        throw new IllegalArgumentException("the user is given twice");
                    user = value + "@";
                }
                default ->
                    throw new IllegalArgumentException(
                            "expected slots=N, max_slots=N, port=N or user=NAME after the host, not '" + words[i]
                                    + "'");
            }
        }
        if (slots > maxSlots) throw new IllegalArgumentException("slots is more than max_slots");
        if (slots == 0 && maxSlots < Integer.MAX_VALUE) slots = maxSlots;
        for (String name : HostPattern.expand(user + pattern)) {
            hosts.merge(key(name), new Host(name, Math.max(slots, 1), maxSlots, slots > 0, port), HostList::sum);
            if (hosts.size() > HostPattern.MAX_HOSTS || ++mentions > MAX_MENTIONS) throw HostPattern.tooMany();
        }
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static Host sum(Host first, Host again) {
        if (first.port() != 0 && again.port() != 0 && first.port() != again.port()) {
            throw new IllegalArgumentException(again.name() + " has port " + first.port() + " already; give each"
                    + " machine a name of its own, as with Host and Port in ~/.ssh/config");
        }
        return new Host(
                first.name(),
                Math.min(first.slots() + again.slots(), Rendezvous.MAX_RANKS),
                Math.clamp((long) first.maxSlots() + again.maxSlots(), 1, Integer.MAX_VALUE),
                first.slotsStated() || again.slotsStated(),
                Math.max(first.port(), again.port()));
    }

    private static int count(String text) {
        int count = text.matches("\\d{1,7}") ? Integer.parseInt(text) : 0;
        if (count < 1 || count > Rendezvous.MAX_RANKS) {
            throw new IllegalArgumentException(
                    "expected a count of slots from 1 to " + Rendezvous.MAX_RANKS + ", not '" + text + "'");
        }
        return count;
    }
}
