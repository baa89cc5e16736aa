import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/**
 * Trains a small network on a batch that is dealt out to the ranks: {@code jrun -n 4 examples/Training.java}. One mode
 * sums each layer's gradient while the backward pass goes on. The other shards the update and the optimiser's state.
 *
 * <p>With {@code jrun -n 4 --on-failure replace examples/Training.java crash}, rank 0 dies on the way. Its replacement
 * takes the state from a peer, and the losses are those of an undisturbed run, bit for bit.
 */
public class Training {
    private static final int[] WIDTHS = {4, 32, 32, 1};
    private static final int LAYERS = WIDTHS.length - 1;
    private static final int BATCH = 128;
    private static final int STEPS = 150;

    private Communicator comm;

    /** For each layer and output, a weight for each input and then the bias. */
    private final float[][] weights = new float[LAYERS][];

    private final float[][] gradients = new float[LAYERS][];
    private final float[][] momentum = new float[LAYERS][];
    private final double[] losses = new double[STEPS];
    private int step;

    Training(Communicator comm) {
        this.comm = comm;
        var random = new SplittableRandom(1);
        for (int layer = 0; layer < LAYERS; layer++) {
            weights[layer] = new float[(WIDTHS[layer] + 1) * WIDTHS[layer + 1]];
            gradients[layer] = new float[weights[layer].length];
            momentum[layer] = new float[weights[layer].length];
            for (int i = 0; i < weights[layer].length; i++)
                weights[layer][i] = (float) (random.nextGaussian() / Math.sqrt(WIDTHS[layer]));
        }
    }

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            var survivor = new Training(job.world());
            survivor.trainThroughFailures(job.joinedLate(), List.of(args).contains("crash"));
            Communicator world = survivor.comm;
            Communicator alone = world.split(world.rank(), 0);
            double[] bucketed = new Training(world).trainBucketed();
            double[] sharded = new Training(world).trainSharded();
            if (!Arrays.equals(survivor.losses, bucketed)) throw new AssertionError("a failure has changed the loss");
            if (world.rank() != 0) return;
            double[] reference = new Training(alone).trainBucketed();
            for (int step = 0; step < STEPS; step++) {
                double apart =
                        Math.max(Math.abs(bucketed[step] - reference[step]), Math.abs(sharded[step] - reference[step]));
                if (!(apart < 1e-3 * reference[step]))
                    throw new AssertionError("the loss leaves one rank's in step " + step);
            }
            if (!(reference[STEPS - 1] < reference[0] / 5)) throw new AssertionError("it has not learnt");
            System.out.printf(
                    Locale.ROOT,
                    "the loss fell from %.4f to %.4f in both modes, as on one rank%n",
                    bucketed[0],
                    sharded[STEPS - 1]);
        }
    }

    /** A step changes the state only once all ranks have its gradients, so after a failure any survivor's is good. */
    void trainThroughFailures(boolean late, boolean crash) {
        boolean hasState = !late;
        for (boolean repaired = late; step < STEPS; ) {
            boolean done = true;
            try {
                if (repaired) takeState(comm.allReduce(hasState ? comm.rank() : -1, Op.MAX));
                if (crash && !late && comm.rank() == 0 && step == STEPS / 2)
                    Runtime.getRuntime().halt(9);
                sumGradients();
            } catch (RankFailedException e) {
                comm.revoke();
                done = false;
            }
            repaired = !comm.agree(done);
            hasState |= !repaired;
            if (repaired) comm = comm.repair(Duration.ofMinutes(1));
            else update();
        }
    }

    void takeState(int peer) {
        step = comm.bcast(step, peer);
        for (Span state : List.of(Span.ofRows(weights), Span.ofRows(momentum), Span.of(losses)))
            comm.bcast(state, peer);
    }

    double[] trainBucketed() {
        while (step < STEPS) {
            sumGradients();
            update();
        }
        return losses;
    }

    void sumGradients() {
        List<Request> buckets = new ArrayList<>();
        // New arrays, since the calls of a step that has failed may still be using theirs.
        Arrays.setAll(gradients, layer -> new float[weights[layer].length]);
        losses[step] = differentiate(layer -> buckets.add(comm.allReduceAsync(Span.of(gradients[layer]), Op.SUM)));
        Request.awaitAll(buckets);
    }

    void update() {
        for (int layer = 0; layer < LAYERS; layer++) descend(weights[layer], gradients[layer], momentum[layer]);
        step++;
    }

    double[] trainSharded() {
        Span allWeights = Span.ofRows(weights);
        Blocks shards = Blocks.even(allWeights.count(), comm.size());
        float[] own = new float[(int) shards.count(comm.rank())];
        float[] gradient = new float[own.length];
        float[] ownMomentum = new float[own.length];
        allWeights.slice(shards.offset(comm.rank()), own.length).copyTo(Span.of(own));
        for (; step < STEPS; step++) {
            losses[step] = differentiate(_ -> {});
            comm.reduceScatter(Span.ofRows(gradients), shards, Span.of(gradient), Op.SUM);
            descend(own, gradient, ownMomentum);
            comm.allGather(Span.of(own), allWeights, shards);
        }
        return losses;
    }

    static void descend(float[] weights, float[] gradient, float[] momentum) {
        for (int i = 0; i < weights.length; i++) {
            momentum[i] = 0.9f * momentum[i] + gradient[i];
            weights[i] -= 0.02f * momentum[i];
        }
    }

    /** Both passes over this rank's share of a new batch. Names each layer as its gradient is ready, and returns the loss. */
    double differentiate(IntConsumer onGradient) {
        List<double[][]> samples = new ArrayList<>();
        List<double[]> errors = new ArrayList<>();
        var random = new SplittableRandom(step);
        double loss = 0;
        for (int sample = 0; sample < BATCH; sample++) {
            double[] input = random.doubles(WIDTHS[0], -1, 1).toArray();
            if (sample % comm.size() != comm.rank()) continue;
            double[][] values = forward(input);
            double error = values[LAYERS][0] - (Math.sin(2 * input[0]) + input[1] * input[2] - input[3]);
            loss += error * error / BATCH;
            samples.add(values);
            errors.add(new double[] {2 * error / BATCH});
        }
        for (int layer = LAYERS - 1; layer >= 0; layer--) {
            Arrays.fill(gradients[layer], 0);
            for (int i = 0; i < samples.size(); i++)
                errors.set(i, backward(layer, samples.get(i)[layer], errors.get(i)));
            onGradient.accept(layer);
        }
        return comm.allReduce(loss, Op.SUM);
    }

    double[][] forward(double[] input) {
        double[][] values = new double[LAYERS + 1][];
        values[0] = input;
        for (int layer = 0; layer < LAYERS; layer++) {
            values[layer + 1] = new double[WIDTHS[layer + 1]];
            for (int out = 0, at = 0; out < WIDTHS[layer + 1]; out++) {
                double sum = 0;
                for (double value : values[layer]) sum += weights[layer][at++] * value;
                sum += weights[layer][at++];
                values[layer + 1][out] = layer == LAYERS - 1 ? sum : Math.tanh(sum);
            }
        }
        return values;
    }

    /** Adds one sample's part of a layer's gradient, and returns the error of the layer below. */
    double[] backward(int layer, double[] input, double[] error) {
        double[] below = new double[input.length];
        for (int out = 0, at = 0; out < error.length; out++) {
            for (int in = 0; in < input.length; in++, at++) {
                gradients[layer][at] += (float) (error[out] * input[in]);
                below[in] += error[out] * weights[layer][at] * (1 - input[in] * input[in]);
            }
            gradients[layer][at++] += (float) error[out];
        }
        return below;
    }
}
