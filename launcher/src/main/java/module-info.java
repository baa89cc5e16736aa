/** The {@code jrun} command. It exports nothing. */
module io.rankwire.launcher {
    requires static org.jspecify;
    requires info.picocli;
    requires jdk.management;
    requires io.rankwire;
    requires io.rankwire.cuda;
    requires io.rankwire.simulator;
    requires jdk.compiler;
    requires jdk.unsupported;
    requires org.yaml.snakeyaml;

    opens io.rankwire.launcher.cli to
            info.picocli;
}
