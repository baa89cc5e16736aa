package io.rankwire.internal.settings;

import java.util.List;

/** How collective algorithms are chosen. */
public final class CollectiveSettings {
    public static final Setting<String> ALGORITHM = new Setting<>(
            "ALGORITHM", "", text -> text, "Forces algorithms, as in `allreduce=ring`; commas separate several.");

    static final List<Setting<?>> ALL = List.of(ALGORITHM);

    private CollectiveSettings() {}
}
