package io.rankwire.launcher.job;

import io.rankwire.internal.settings.Settings;
import io.rankwire.launcher.KeptVariables;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.agent.AgentMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;

/**
 * How to get an agent running on another host: start {@code sh} there, and give it a script as its input. So nothing
 * passes through the user's login shell, whichever that is.
 *
 * @param javaHome the JDK on other hosts; empty to look for one
 * @param stage whether the script brings the agent's jars with it
 */
public record RemoteShell(
        Starter starter, String javaHome, boolean stage, Library library, Duration launchTimeout, Settings settings) {
    /**
     * One compound command, so that the shell has read all of it before the agent reads the same input.
     *
     * @param callback the token with which the agent dials back; empty if it uses its standard streams
     */
    String script(String callback) throws IOException {
        String homes = javaHome.isEmpty()
                ? quote(System.getProperty("java.home"))
                        + " \"$JAVA_HOME\" \"$(dirname \"$(readlink -f \"$(command -v java)\")\")/..\" /usr/lib/jvm/*"
                : quote(javaHome);
        String missing = javaHome.isEmpty()
                ? "found no JDK 25 or later; install one, or name it with --java-home"
                : "there is no JDK 25 or later in " + javaHome;
        var keep = new StringBuilder();
        for (String name : KeptVariables.NAMES)
            keep.append("[ -z \"$%1$s\" ] || export %2$s%1$s=\"$%1$s\"; unset %1$s\n"
                    .formatted(name, KeptVariables.PREFIX));
        var unpack = new StringBuilder();
        if (stage) {
            for (Path jar : library.agentJars()) {
                String text = Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(Files.readAllBytes(jar));
                unpack.append("base64 -d >\"$lib\"/%s <<'.'\n%s\n.\n".formatted(jar.getFileName(), text));
            }
        }
        return """
                {
                java=
                for home in %s; do
                  if grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$home/release"; then java=$home/bin/java; break; fi
                done
                [ -n "$java" ] || { echo %s >&2; exit 1; }
                for tmp in "${TMPDIR:-/tmp}" /tmp /var/tmp /dev/shm; do [ -d "$tmp" ] && [ -w "$tmp" ] && break; done
                scratch=$(mktemp -d "$tmp/rankwire-XXXXXXXXXX") || exit 1
                trap 'rm -rf "$scratch"' EXIT
                trap 'exit 1' HUP INT TERM
                trap : USR1 USR2
                %s
                [ "$(uname)" = Linux ] && export _JAVA_SR_SIGNUM="${_JAVA_SR_SIGNUM:-40}"
                lib=%s
                %s
                [ -f "$lib/rankwire-launcher.jar" ] || { echo "Rankwire is not in $lib; without a shared file system, use --stage" >&2; exit 1; }
                LC_ALL=C.UTF-8 "$java" -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xms16m -Djava.io.tmpdir="$tmp" \\
                  -cp "$lib/rankwire-core.jar:$lib/rankwire-launcher.jar" %s "$scratch" %s
                exit
                }
                """.formatted(
                        homes,
                        quote(missing),
                        keep,
                        stage ? "$scratch" : quote(library.folder().toString()),
                        unpack,
                        AgentMain.class.getName(),
                        switch (starter.streams()) {
                            case ENCRYPTED -> "";
                            case PLAIN -> AgentMain.ENCRYPT;
                            case NONE -> AgentMain.DIAL + " <<'.'\n" + callback + "\n.";
                        });
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
