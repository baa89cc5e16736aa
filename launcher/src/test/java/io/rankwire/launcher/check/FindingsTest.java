package io.rankwire.launcher.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.launcher.Ulimits;
import io.rankwire.launcher.hosts.Host;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest {
    private static HostFacts facts(double speed, long limit, String rdma) {
        return new HostFacts("25", 4, speed, limit, limit, limit, new TreeMap<>(Map.of("tcp", "", "rdma", rdma)));
    }

    /** Healthy links differ by a half, and those that are chosen have a tenth of the bandwidth. */
    private static Survey cluster(int hosts, Predicate<Speed> slow) {
        var survey = new Survey(
                IntStream.range(0, hosts).mapToObj(i -> Host.of("n" + i, 1)).toList());
        for (int low = 0; low < hosts; low++) {
            survey.facts.put(low, facts(1, Ulimits.UNLIMITED, ""));
            for (int high = low + 1; high < hosts; high++) {
                var link = new Speed(low, high, "rdma/mlx5_0", 2 + low % 2, 8000 + 4000 * (high % 2));
                survey.links.add(slow.test(link) ? new Speed(low, high, link.lane(), 2, 800) : link);
            }
        }
        return survey;
    }

    private static List<String> faults(Survey survey) {
        return new Findings(survey)
                .problems.stream().map(Findings.Problem::fault).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 7, 16})
    void everyPairMeetsOnceAndNobodyHasTwoPartners(int hosts) {
        Set<List<Integer>> pairs = new HashSet<>();
        for (int round = 0; round < Gauge.rounds(hosts); round++) {
            for (int host = 0; host < hosts; host++) {
                int partner = Gauge.partner(host, round, hosts);
                assertThat(Gauge.partner(partner, round, hosts)).isEqualTo(host);
                if (host < partner)
                    assertThat(pairs.add(List.of(host, partner))).isTrue();
            }
        }
        assertThat(pairs).hasSize(hosts * (hosts - 1) / 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 12})
    void tellsASlowHostFromASlowLink(int hosts) {
        assertThat(faults(cluster(hosts, _ -> false))).isEmpty();
        assertThat(faults(cluster(hosts, link -> link.touches(1))))
                .singleElement()
                .asString()
                .startsWith("all links of n1 are slow");
        assertThat(faults(cluster(hosts, link -> link.touches(0) && link.touches(2))))
                .singleElement()
                .asString()
                .startsWith("the link between n0 and n2 is slow: 800 MB/s");
    }

    @Test
    void aSlowHostDoesNotHideALinkThatIsFarSlower() {
        Survey survey = cluster(4, link -> link.touches(3));
        survey.links.replaceAll(link -> link.low() == 2 ? new Speed(2, 3, link.lane(), 2, 5) : link);
        assertThat(faults(survey))
                .satisfiesExactly(
                        host -> assertThat(host).startsWith("all links of n3 are slow: 800 MB/s"),
                        link -> assertThat(link).startsWith("the link between n2 and n3 is slow: 5 MB/s"));
    }

    @Test
    void twoLinksThatAreSlowInDifferentWaysDoNotBlameTheirHost() {
        Survey survey = cluster(3, _ -> false);
        survey.links.set(1, new Speed(0, 2, "rdma/mlx5_0", 60, 12_000));
        survey.links.set(2, new Speed(1, 2, "rdma/mlx5_0", 2, 5));
        assertThat(faults(survey))
                .satisfiesExactly(
                        late -> assertThat(late).startsWith("the link between n0 and n2"),
                        narrow -> assertThat(narrow).startsWith("the link between n1 and n2"));
    }

    @Test
    void namesWhatSetsAHostApart() {
        Survey survey = cluster(5, _ -> false);
        survey.facts.put(0, facts(0.3, Ulimits.UNLIMITED, ""));
        survey.facts.put(1, facts(1, 64, ""));
        survey.facts.put(2, facts(1, Ulimits.UNLIMITED, "no adapter"));
        survey.links.replaceAll(link -> link.low() == 3 ? new Speed(3, 4, "tcp/eth0", 30, 900) : link);
        assertThat(String.join("\n", faults(survey)))
                .hasLineCount(6)
                .contains(
                        "n0 computes 3.3 times slower",
                        "n1 allows 64 open files",
                        "n1 allows 64 threads",
                        "n1 may lock only")
                .contains("n2 lacks rdma, which other hosts have: no adapter", "n4 has RDMA, but does not reach n3");
    }

    @Test
    void aHostsWordsStayTextOnThePage() {
        Survey survey = cluster(3, link -> link.low() == 1);
        survey.failures.put(0, "<script>alert(1)</script> & more");
        survey.rails.add(new Reach(0, 2, "<b> to 10.0.0.3", "no answer"));
        assertThat(HtmlReport.of(new Findings(survey)))
                .contains(
                        "&lt;script&gt;alert(1)&lt;/script&gt; &amp; more",
                        "dead: &lt;b&gt; to",
                        "class='slow'>800 MB/s")
                .doesNotContain("<script");
    }
}
