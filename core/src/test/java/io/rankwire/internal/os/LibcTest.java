package io.rankwire.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class LibcTest {
    @Test
    void aFailedAttemptLeavesItsErrno() {
        assertThat(Libc.attempt(Libc.function("close"), -1, 0, 0, 0, 0, 0)).isEqualTo(-1);
        assertThat(Libc.describe(Libc.errno())).endsWith("(errno 9)");
    }

    @Test
    void aMissingFunctionIsNamed() {
        assertThat(Libc.find("no_such_function")).isNull();
        assertThatThrownBy(() -> Libc.function("no_such_function"))
                .isInstanceOf(LinkageError.class)
                .hasMessageContaining("C library has no no_such_function");
    }
}
