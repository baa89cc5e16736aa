/** Files that all ranks use at once: see {@link io.rankwire.io.SharedFile} and {@link io.rankwire.io.Checkpoint}. */
module io.rankwire.io {
    requires static org.jspecify;
    requires transitive io.rankwire;
    requires com.fasterxml.jackson.core;

    exports io.rankwire.io;
}
