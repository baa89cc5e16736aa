package io.rankwire.launcher.hosts;

import io.rankwire.internal.control.Rendezvous;
import io.rankwire.launcher.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads hostfiles and {@code -H} lists. A host that is named again gains slots, and keeps its first place. */
public final class HostList {
    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final int MAX_ENTRY_CHARS = 4096;
    private static final int MAX_MENTIONS = 1 << 20;
    private static final Pattern BRACKETED_V6 = Pattern.compile("\\[([^\\]]*:[^\\]]*)](?::(.*))?");

    private final Map<String, Host> hosts = new LinkedHashMap<>();
    private int mentions;

    private HostList() {}

    public static List<Host> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) throw LaunchException.usage(file + ": a hostfile has at most 4 MiB");
            return parseFile(file.toString(), new String(bytes, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw LaunchException.usage(
                    "cannot read the hostfile " + file + ": " + (Files.exists(file) ? e.getMessage() : "no such file"));
        }
    }

    static List<Host> parseFile(String name, String text) {
        if (text.indexOf('\0') >= 0) throw LaunchException.usage(name + ":1: this is not UTF-8 text; save it as UTF-8");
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
            for (String entry : HostPattern.items(line.replace('\u00A0', ' '))) add(entry);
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
        Matcher v6 = BRACKETED_V6.matcher(pattern);
        if (v6.matches()) {
            pattern = v6.group(1);
            if (v6.group(2) != null) slots = count(v6.group(2));
        } else if (pattern.contains(":") && !pattern.contains("::") && pattern.split(":", -1).length != 8) {
            slots = count(pattern.substring(pattern.indexOf(':') + 1));
            pattern = pattern.substring(0, pattern.indexOf(':'));
        }
        if (pattern.matches("\\d+"))
            throw new IllegalArgumentException("'" + pattern + "' is not a host name; write host:" + pattern);
        for (int i = 1; i < words.length; i++) {
            String value = words[i].substring(words[i].indexOf('=') + 1);
            switch (words[i].substring(0, words[i].indexOf('=') + 1).toLowerCase(Locale.ROOT)) {
                case "slots=" -> {
                    if (slots > 0) throw new IllegalArgumentException("the slots are given twice");
                    slots = count(value);
                }
                case "max_slots=", "max-slots=" -> maxSlots = count(value);
                default ->
                    throw new IllegalArgumentException(
                            "expected slots=N or max_slots=N after the host, not '" + words[i] + "'");
            }
        }
        if (slots > maxSlots) throw new IllegalArgumentException("slots is more than max_slots");
        if (slots == 0 && maxSlots < Integer.MAX_VALUE) slots = maxSlots;
        for (String name : HostPattern.expand(pattern)) {
            hosts.merge(
                    name.toLowerCase(Locale.ROOT),
                    new Host(name, Math.max(slots, 1), maxSlots, slots > 0),
                    HostList::sum);
            if (hosts.size() > HostPattern.MAX_HOSTS || ++mentions > MAX_MENTIONS) throw HostPattern.tooMany();
        }
    }

    private static Host sum(Host first, Host again) {
        return new Host(
                first.name(),
                Math.min(first.slots() + again.slots(), Rendezvous.MAX_RANKS),
                Math.clamp((long) first.maxSlots() + again.maxSlots(), 1, Integer.MAX_VALUE),
                first.slotsStated() || again.slotsStated());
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
