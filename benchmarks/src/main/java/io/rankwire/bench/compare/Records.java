package io.rankwire.bench.compare;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import io.rankwire.Codec;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.bench.Median;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Kryo has its classes registered and reuses one buffer. Rankwire's time includes a message to the same rank. */
@Command(name = "records", description = "Encodes and decodes a list of small records, by turns with Kryo.")
final class Records implements Runnable {
    private static final int WARM_UPS = 3;
    private static final int RUNS = 7;

    @Option(names = "--count", description = "Records in the list.")
    private int count = 1_000_000;

    /** What is sent. */
    public record Sale(int id, long cents, double weight, String shop) {}

    @Override
    public void run() {
        var random = new Random(1);
        List<Sale> sales = new ArrayList<>();
        for (int i = 0; i < count; i++)
            sales.add(new Sale(i, random.nextLong(100_000), random.nextDouble(), "shop" + random.nextInt(1000)));
        var kryo = new Kryo();
        kryo.register(ArrayList.class);
        kryo.register(Sale.class);
        var buffer = new Output(1 << 20, -1);
        Codec<List<Sale>> codec = Codec.listOf(Codec.record(Sale.class));
        double[] ours = new double[WARM_UPS + RUNS];
        double[] theirs = new double[ours.length];
        Rankwire.run(1, world -> {
            for (int run = 0; run < ours.length; run++) {
                ours[run] = time(sales, () -> {
                    Request sent = world.sendAsync(sales, codec, 0, 0);
                    List<Sale> copy = world.recv(codec, 0, 0).value();
                    sent.await();
                    return copy;
                });
                theirs[run] = time(sales, () -> {
                    buffer.reset();
                    kryo.writeObject(buffer, sales);
                    return kryo.readObject(new Input(buffer.getBuffer(), 0, buffer.position()), ArrayList.class);
                });
            }
        });
        double own = Median.of(Arrays.copyOfRange(ours, WARM_UPS, ours.length));
        double other = Median.of(Arrays.copyOfRange(theirs, WARM_UPS, ours.length));
        System.out.println("| Records | Rankwire, ms | Kryo, ms | Ratio |\n|--:|--:|--:|--:|");
        System.out.printf(Locale.ROOT, "| %d | %.0f | %.0f | %.2f |%n", count, own, other, own / other);
    }

    private static double time(List<Sale> original, Supplier<Object> copier) {
        System.gc();
        long startNs = System.nanoTime();
        Object copy = copier.get();
        long ns = System.nanoTime() - startNs;
        if (!original.equals(copy)) throw new AssertionError("the copy differs");
        return ns / 1e6;
    }
}
