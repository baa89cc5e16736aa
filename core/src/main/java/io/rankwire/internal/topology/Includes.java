package io.rankwire.internal.topology;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes one text of a {@code topology.conf} and the files that it includes, since only rank 0 reads files. Where the text
 * changes file, a comment from {@link TopologyFile#origin} says so, which keeps the places in errors right.
 */
public final class Includes {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_FILES = 4096;
    private static final int MAX_MEBIBYTES = 1;
    private static final Pattern INCLUDE = Pattern.compile("(?i)\\h*include\\h+\"?([^\"#]*[^\"#\\h])\"?\\h*(#.*)?");

    private final StringBuilder text = new StringBuilder();
    private int files;

    private Includes() {}

    /** Throws {@link IllegalArgumentException} with the file's name and the line. */
    public static String expand(String file) {
        if (isYaml(file)) {
            throw new IllegalArgumentException(
                    file + " is YAML, which only jrun reads; start the job with jrun, or give a topology.conf");
        }
        var includes = new Includes();
        includes.add(file, TextFile.read(file, MAX_MEBIBYTES), 0);
        return includes.text.isEmpty() ? "\n" : includes.text.toString(); // No text would mean no file.
    }

    /** The name may end in {@code #topology}. */
    public static boolean isYaml(String file) {
        return file.toLowerCase(Locale.ROOT).matches(".*\\.ya?ml(#[^/]*)?");
    }

    private void add(String file, String content, int depth) {
        List<String> lines = content.lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            Matcher include = INCLUDE.matcher(lines.get(number - 1));
            if (!include.matches()) {
                text.append(lines.get(number - 1)).append('\n');
                continue;
            }
            // In Slurm, %c stands for the cluster's name.
            String name = include.group(1).replace("%c", System.getenv().getOrDefault("SLURM_CLUSTER_NAME", "%c"));
            String included = new File(name).isAbsolute() ? name : new File(new File(file).getParent(), name).getPath();
            String inner;
            try {
                if (depth == MAX_DEPTH)
                    throw new IllegalArgumentException(
                            "more than " + MAX_DEPTH + " levels; do the files include each other?");
                inner = TextFile.read(included, MAX_MEBIBYTES);
                if (++files > MAX_FILES || text.length() + inner.length() > MAX_MEBIBYTES << 20)
                    throw new IllegalArgumentException("more than " + MAX_FILES + " files, or 1 MiB, in all");
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(file + ":" + number + ": Include: " + e.getMessage(), e);
            }
            text.append(TopologyFile.origin(included, 1));
            add(included, inner, depth + 1);
            text.append(TopologyFile.origin(file, number + 1));
        }
    }
}
