package io.rankwire.internal.settings;

import java.nio.file.Path;
import java.util.List;

/** How the socket transports use a host's network. */
public final class NetworkSettings {
    public static final Setting<DeviceFilter> NET_DEVICES = new Setting<>(
            "NET_DEVICES",
            "all",
            DeviceFilter::parse,
            "The interfaces that TCP, Aeron and a coordinator may use and listen on, such as `ib0,eth*`, or those that they may not, such as `^eth0`.");

    public static final Setting<Path> AERON_DIR = new Setting<>(
            "AERON_DIR",
            "",
            Path::of,
            "A folder for Aeron's buffers on a system without memory files, which Linux has. By default the temporary folder.");

    static final List<Setting<?>> ALL = List.of(NET_DEVICES, AERON_DIR);

    private NetworkSettings() {}
}
