package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.control.ForeignLauncher.Ticket;
import io.rankwire.internal.control.pmi.KeyValueStore;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.Settings;
import java.net.InetSocketAddress;
import java.security.KeyFactory;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForeignLauncherTest {
    private static final int RANKS = 3;

    private final Map<String, String> store = new ConcurrentHashMap<>();
    private final Phaser fences = new Phaser(RANKS);

    @Test
    void allRanksGetOneSecretWhileTheStoreHoldsOnlyPublicKeysAndPlaces() throws Exception {
        List<Ticket> tickets = tickets();
        Token token = tickets.get(1).token();
        var address = new InetSocketAddress(token.hosts().getFirst(), token.port());
        // Someone who has read the store knows the port and rank 0's public key, but has no key pair that is listed.
        byte[] guess = new KeyExchange().agree(HexFormat.of().parseHex(store.get("key/0")));
        for (int guest : new int[] {-2, 0, 1, RANKS}) {
            assertThatThrownBy(() -> Link.prove(
                            Link.connect(address, 30_000), new Handshake.Pass(guess, guest), Encryption.NEVER, 30_000))
                    .isInstanceOf(Handshake.Rejected.class);
        }

        List<Bootstrap> ranks = tickets.stream()
                .map(ticket -> ForeignLauncher.accept(ticket, Settings.defaults(), System.nanoTime()))
                .toList();
        byte[] secret = ranks.getFirst().secret();
        for (Bootstrap rank : ranks) {
            assertThat(rank.secret()).hasSize(32).isEqualTo(secret);
            rank.close(new byte[0]);
        }
        assertThat(store.remove("address/0")).isEqualTo(token.port() + "/127.0.0.1");
        for (int rank = 0; rank < RANKS; rank++) {
            assertThat(store.remove("machine/" + rank)).isEqualTo(Machine.loopbackIdentity());
            var key = new X509EncodedKeySpec(HexFormat.of().parseHex(store.remove("key/" + rank)));
            assertThat(KeyFactory.getInstance("X25519").generatePublic(key).getEncoded())
                    .isEqualTo(key.getEncoded());
        }
        assertThat(store).isEmpty();
    }

    private List<Ticket> tickets() throws Exception {
        List<Callable<Ticket>> tasks = IntStream.range(0, RANKS)
                .<Callable<Ticket>>mapToObj(rank -> () -> ForeignLauncher.ticket(Settings.defaults(), new Store(rank)))
                .toList();
        List<Ticket> tickets = new ArrayList<>();
        try (var threads = Executors.newCachedThreadPool()) {
            for (var result : threads.invokeAll(tasks)) tickets.add(result.get());
        }
        return tickets;
    }

    private final class Store implements KeyValueStore {
        private final int rank;

        Store(int rank) {
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return RANKS;
        }

        @Override
        public void put(String key, String value) {
            store.put(key + "/" + rank, value);
        }

        @Override
        public void fence() {
            fences.arriveAndAwaitAdvance();
        }

        @Override
        public String get(int owner, String key) {
            return store.get(key + "/" + owner);
        }

        @Override
        public void finish() {}
    }
}
