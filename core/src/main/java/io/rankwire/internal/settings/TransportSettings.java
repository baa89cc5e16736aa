package io.rankwire.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Which transports a job uses, and how messages travel over them. */
public final class TransportSettings {
    public static final Setting<TransportFilter> TRANSPORTS = new Setting<>(
            "TRANSPORTS",
            "all",
            TransportFilter::parse,
            "The transports that may be used, such as `shm,tcp`, or those that may not, such as `^tcp`.");

    public static final Setting<Encryption> TLS = new Setting<>(
            "TLS",
            "auto",
            Encryption::parse,
            "`auto` encrypts TCP and the rendezvous between machines. `true` also does on loopback, and leaves out"
                    + " transports that cannot. `false` encrypts nothing.");
    public static final Setting<Long> EAGER_LIMIT = new Setting<>(
            "EAGER_LIMIT",
            "",
            Values::bytes,
            "The largest message that is sent before its receive is posted. By default it follows from the lane.");

    public static final Setting<Long> UNEXPECTED_LIMIT = new Setting<>(
            "UNEXPECTED_LIMIT",
            "32M",
            Values::bytes,
            "The most payload that a rank holds for receives that it has not posted. Peers borrow from it as they need.");

    public static final Setting<Boolean> SINGLE_COPY = new Setting<>(
            "SINGLE_COPY",
            "true",
            Values::flag,
            "Lets ranks on one host copy straight between their native buffers, where the kernel allows it.");

    public static final Setting<Path> SHM_DIR = new Setting<>(
            "SHM_DIR",
            "",
            Path::of,
            "A folder for shared memory, for ranks that cannot see each other's processes. By default Linux needs none.");

    public static final Setting<Duration> CLOSE_TIMEOUT = new Setting<>(
            "CLOSE_TIMEOUT",
            "30s",
            Values::duration,
            "How long `Job.close()` waits for finished sends to reach a peer that is not listening.");

    static final List<Setting<?>> ALL =
            List.of(TRANSPORTS, TLS, EAGER_LIMIT, UNEXPECTED_LIMIT, SINGLE_COPY, SHM_DIR, CLOSE_TIMEOUT);

    private TransportSettings() {}
}
