package io.rankwire.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;

/** How a command ended. */
public record Result(int status, String out, String err) {
    public Result succeeded() {
        return exitedWith(0);
    }

    public Result exitedWith(int expected) {
        assertThat(status).as("the exit status of %s", this).isEqualTo(expected);
        return this;
    }

    /** Asserts that standard error has this text exactly once. */
    public Result saidOnce(String text) {
        assertThat(Pattern.compile(Pattern.quote(text)).matcher(err).results().count())
                .as("mentions of '%s' in %s", text, this)
                .isOne();
        return this;
    }

    public List<String> lines() {
        return out.lines().toList();
    }
}
