package io.rankwire.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.mpi.internal.Signatures;
import org.junit.jupiter.api.Test;

class SignatureTest {
    @Test
    void onlyWhatTheMigrationPageListsIsMissing() throws Exception {
        assertThat(Signatures.reference()).hasSizeGreaterThan(200);
        assertThat(Signatures.omissions().stream().map(line -> line.split("[ (]", -1)[0]))
                .containsExactlyInAnyOrderElementsOf(Signatures.listedOmissions("MPJ Express"));
    }

    @Test
    void nothingIsAdded() throws Exception {
        assertThat(Signatures.additions()).isEmpty();
    }

    @Test
    void theSuitesCallEveryMethod() throws Exception {
        assertThat(Signatures.uncalled()).isEmpty();
    }
}
