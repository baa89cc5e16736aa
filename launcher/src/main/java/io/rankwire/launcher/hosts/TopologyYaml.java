package io.rankwire.launcher.hosts;

import io.rankwire.internal.topology.TextFile;
import io.rankwire.internal.topology.TopologyFile;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Turns one topology of Slurm's {@code topology.yaml} into a {@code topology.conf}, which is what ranks read. A ring or a
 * torus counts as a block. It reads nodes, not objects, so that {@code 007} stays a name and errors have their lines.
 */
public final class TopologyYaml {
    private final String file;

    private TopologyYaml(String file) {
        this.file = file;
    }

    /**
     * The text, or nothing for a flat topology. Throws {@link IllegalArgumentException} with the file and the line.
     *
     * @param given a file, with {@code #name} for another topology than the cluster's default
     */
    public static Optional<String> translate(String given) {
        int mark = given.toLowerCase(Locale.ROOT).lastIndexOf("ml#");
        String file = mark < 0 ? given : given.substring(0, mark + 2);
        Node root;
        try {
            root = new Yaml().compose(new StringReader(TextFile.read(file, 1)));
        } catch (MarkedYAMLException e) {
            throw new IllegalArgumentException(
                    file + ":" + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem(), e);
        } catch (YAMLException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
        if (root == null) throw new IllegalArgumentException(file + ":1: the file names no topology");
        var reader = new TopologyYaml(file);
        return reader.convert(reader.choose(root, mark < 0 ? "" : given.substring(mark + 3)));
    }

    private Node choose(Node root, String name) {
        List<Node> all = items(root);
        List<String> names =
                all.stream().map(node -> text(field(node, "topology"))).toList();
        if (names.isEmpty() || (!name.isEmpty() && !names.contains(name)))
            throw error(root, "there is no topology " + name + " among " + names);
        if (!name.isEmpty()) return all.get(names.indexOf(name));
        for (Node node : all) {
            Node isDefault = fields(node).get("cluster_default");
            if (isDefault != null && text(isDefault).matches("(?i)true|yes|on")) return node;
        }
        if (all.size() == 1) return all.getFirst();
        throw error(
                root,
                "none of " + names + " is the cluster_default; choose one, as in " + file + "#" + names.getFirst());
    }

    private Optional<String> convert(Node topology) {
        Map<String, Node> kinds = fields(topology);
        var conf = new StringBuilder();
        if (kinds.containsKey("tree")) {
            for (Node entry : items(field(field(topology, "tree"), "switches")))
                conf.append(line(entry, "SwitchName", "switch", Set.of("switch", "nodes", "children")));
        } else if (kinds.containsKey("block") || kinds.containsKey("ring")) {
            String kind = kinds.containsKey("block") ? "block" : "ring";
            for (Node entry : items(field(field(topology, kind), kind + "s")))
                conf.append(line(entry, "BlockName", kind, Set.of(kind, "nodes")));
        } else if (kinds.containsKey("torus3d")) {
            for (Node entry : items(field(field(topology, "torus3d"), "toruses")))
                conf.append(line(entry, "BlockName", "name", Set.of("name", "dims", "nodes", "regions", "placements")));
        } else if (kinds.containsKey("flat")) {
            return Optional.empty();
        } else {
            throw error(topology, "expected one of tree, block, ring, torus3d and flat");
        }
        // An error of the whole file then names this one too.
        String text = TopologyFile.origin(file, 1) + conf;
        TopologyFile.parse(file, text);
        return Optional.of(text);
    }

    private String line(Node entry, String keyword, String nameKey, Set<String> known) {
        Map<String, Node> fields = fields(entry);
        for (String key : fields.keySet()) {
            if (!known.contains(key))
                throw error(entry, "expected one of " + known.stream().sorted().toList() + ", not '" + key + "'");
        }
        List<String> nodes = new ArrayList<>();
        if (fields.containsKey("nodes")) nodes.add(names(field(entry, "nodes")));
        if (fields.containsKey("regions")) {
            for (Node region : items(field(entry, "regions"))) nodes.add(names(field(region, "nodes")));
        }
        String hosts = String.join(",", nodes);
        String children = fields.containsKey("children") ? names(field(entry, "children")) : "";
        return TopologyFile.origin(file, entry.getStartMark().getLine() + 1)
                + keyword + "=" + names(field(entry, nameKey))
                + (hosts.isEmpty() ? "" : " Nodes=" + hosts)
                + (children.isEmpty() ? "" : " Switches=" + children) + "\n";
    }

    /** A host list, or a sequence of them. */
    private String names(Node node) {
        String list = node instanceof SequenceNode sequence
                ? sequence.getValue().stream().map(this::text).collect(Collectors.joining(","))
                : text(node);
        list = list.replaceAll("\\s*,\\s*", ",");
        if (!list.matches("[^\\s#=\"\\\\]*")) throw error(node, "'" + list + "' is not a name or a list of names");
        return list;
    }

    private List<Node> items(Node node) {
        if (node instanceof SequenceNode sequence) return sequence.getValue();
        throw error(node, "expected a list, whose items start with '- '");
    }

    private Map<String, Node> fields(Node node) {
        if (!(node instanceof MappingNode mapping)) throw error(node, "expected keys with values");
        Map<String, Node> fields = new TreeMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            String key = text(pair.getKeyNode()).toLowerCase(Locale.ROOT);
            if (fields.put(key, pair.getValueNode()) != null) throw error(pair.getKeyNode(), key + " is given twice");
        }
        return fields;
    }

    private Node field(Node node, String key) {
        Node value = fields(node).get(key);
        if (value == null) throw error(node, "expected the key '" + key + "'");
        return value;
    }

    private String text(Node node) {
        if (node instanceof ScalarNode scalar) return scalar.getValue().strip();
        throw error(node, "expected a single value");
    }

    private IllegalArgumentException error(Node node, String message) {
        return new IllegalArgumentException(file + ":" + (node.getStartMark().getLine() + 1) + ": " + message);
    }
}
