package io.rankwire.internal.settings;

import java.util.List;
import java.util.function.Function;

/** The RDMA transport, and the simulated fabric. */
public final class RdmaSettings {
    public static final Setting<String> DEVICES = new Setting<>(
            "RDMA_DEVICES",
            "",
            Function.identity(),
            "The RDMA ports to use as rails, such as `mlx5_0:1,mlx5_1`. By default all active ports of the best kind.");
    public static final Setting<Integer> GID_INDEX = new Setting<>(
            "RDMA_GID_INDEX",
            "",
            text -> upTo(text, 255),
            "The source address on a RoCE port. By default RoCE v2 is preferred, and IPv4 within it.");
    public static final Setting<Integer> PARTITION_KEY = new Setting<>(
            "RDMA_PARTITION_KEY",
            "",
            RdmaSettings::partitionKey,
            "The InfiniBand partition, such as `0x8001`. By default the first of the port.");
    public static final Setting<Integer> SERVICE_LEVEL = new Setting<>(
            "RDMA_SERVICE_LEVEL",
            "0",
            text -> upTo(text, 15),
            "The service level of RDMA traffic, from 0 to 15, which picks its virtual lane or priority.");
    public static final Setting<Integer> TRAFFIC_CLASS = new Setting<>(
            "RDMA_TRAFFIC_CLASS",
            "0",
            text -> upTo(text, 255),
            "The traffic class of RoCE packets, which is four times their DSCP.");
    public static final Setting<Integer> MAX_PEERS = new Setting<>(
            "RDMA_MAX_PEERS",
            "",
            Values::natural,
            "The most peers that a rank reaches by RDMA. By default its share of the device's queue pairs.");
    public static final Setting<String> FABRIC = new Setting<>(
            "FABRIC",
            "crossbar",
            Function.identity(),
            "The network of a job under `jrun --transports sim`, such as `fat-tree,hosts=256,oversubscription=4`.");

    static final List<Setting<?>> ALL =
            List.of(DEVICES, GID_INDEX, PARTITION_KEY, SERVICE_LEVEL, TRAFFIC_CLASS, MAX_PEERS, FABRIC);

    private RdmaSettings() {}

    private static int upTo(String text, int most) {
        if (text.matches("\\d{1,3}") && Integer.parseInt(text) <= most) return Integer.parseInt(text);
        throw new IllegalArgumentException("expected a whole number from 0 to " + most);
    }

    /** Without the top bit, which says whether a port is a full member. */
    private static int partitionKey(String text) {
        int key = text.matches("0[xX]\\p{XDigit}{1,4}|[1-9]\\d{0,4}") ? Integer.decode(text) : 0;
        if (key > 0xffff || (key & 0x7fff) == 0)
            throw new IllegalArgumentException("expected a 16-bit key such as 0x8001");
        return key & 0x7fff;
    }
}
