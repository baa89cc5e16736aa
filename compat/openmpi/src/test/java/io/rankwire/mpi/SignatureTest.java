package io.rankwire.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.mpi.internal.Signatures;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SignatureTest {
    @Test
    void nothingIsMissing() throws Exception {
        assertThat(Signatures.reference()).hasSizeGreaterThan(700);
        assertThat(Signatures.omissions()).isEmpty();
    }

    @Test
    void onlyTheFormsForArraysAreAdded() throws Exception {
        Set<String> withArrays = Signatures.reference().stream()
                .filter(line -> line.matches("(Comm|Intracomm|Message)\\..*\\(Buffer.*"))
                .map(line -> line.substring(line.indexOf('.') + 1).replace("Buffer", "Object"))
                .collect(Collectors.toCollection(HashSet::new));
        withArrays.add("hashCode() int");
        assertThat(Signatures.additions()).containsExactlyInAnyOrderElementsOf(withArrays);
    }

    /** A pair is made by {@code getData}, which the suites call. */
    @Test
    void theSuitesCallEveryMethod() throws Exception {
        assertThat(Signatures.uncalled()).allMatch(line -> line.matches("\\w*Int2?(\\.newData|\\$Data\\.new)\\(\\).*"));
    }
}
