package io.rankwire.system.network;

import io.rankwire.system.harness.Command;

/** Plain {@code java} processes on test hosts, which meet at a coordinator on the first. */
final class Pods {
    private Pods() {}

    /** Has {@code java} run once on each of the hosts that are numbered here, in the order of the ranks. */
    static Command on(Command java, int... hosts) {
        var script = new StringBuilder();
        for (int rank = 0; rank < hosts.length; rank++) {
            script.append(
                    "RANKWIRE_RANK=%d nsenter -t $(cat /run/node%d.pid) -n -m -u --wdns=\"$PWD\" \"$@\" & pods+=($!)\n"
                            .formatted(rank, hosts[rank]));
        }
        return java.inScript(script + "for pod in \"${pods[@]}\"; do wait $pod || exit; done")
                .env("RANKWIRE_COORDINATOR", "node1:7000")
                .env("RANKWIRE_SIZE", hosts.length)
                .env("RANKWIRE_SECRET", "sixteen characters");
    }
}
