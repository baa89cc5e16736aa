/** Tests that run on several ranks: see {@link io.rankwire.testkit.RankTest}. */
module io.rankwire.testkit {
    requires static org.jspecify;
    requires transitive io.rankwire;
    requires transitive org.junit.jupiter.api;

    exports io.rankwire.testkit;

    opens io.rankwire.testkit to
            org.junit.platform.commons;
}
