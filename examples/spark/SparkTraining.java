import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.JoinOptions;
import io.rankwire.JoinToken;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Function1;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Fits a linear model on Spark. The tasks of a barrier stage are the ranks of a job, and add their gradients with allReduce
 * instead of through the driver. docs/spark.md says how to submit it.
 */
public class SparkTraining {
    static final double[] TRUE_WEIGHTS = {2, -3, 0.5};

    private static final int STEPS = 200;
    private static final double RATE = 0.5;

    public static void main(String[] args) {
        try (var spark = new JavaSparkContext(new SparkConf().setAppName("Rankwire training"))) {
            // Spark tries a failed barrier stage again only if a shuffle follows it.
            double[] weights =
                    train(rows(spark, Integer.parseInt(args[0]))).repartition(1).first();
            System.out.println("weights " + Arrays.toString(weights));
        }
    }

    /** Each row is its features, and then its label. */
    static JavaRDD<double[]> rows(JavaSparkContext spark, int partitions) {
        return spark.parallelize(IntStream.range(0, 10_000).boxed().toList(), partitions)
                .map(seed -> {
                    double[] row = new SplittableRandom(seed)
                            .doubles(TRUE_WEIGHTS.length + 1, -1, 1)
                            .toArray();
                    row[TRUE_WEIGHTS.length] = predict(TRUE_WEIGHTS, row);
                    return row;
                });
    }

    /** One rank for each partition. The result has one element, the weights. */
    static JavaRDD<double[]> train(JavaRDD<double[]> rows) {
        ClassTag<double[]> type = rows.classTag();
        return JavaRDD.fromRDD(rows.rdd().barrier().mapPartitions(new Task(), false, type), type);
    }

    static final class Task
            implements Function1<scala.collection.Iterator<double[]>, scala.collection.Iterator<double[]>>,
                    Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public scala.collection.Iterator<double[]> apply(scala.collection.Iterator<double[]> rows) {
            BarrierTaskContext task = BarrierTaskContext.get();
            int rank = task.partitionId();
            // A token serves one job, and Spark may run a stage many times. So each attempt's first task makes its own.
            try (JoinToken token = rank == 0 ? Rankwire.openJoinToken(JoinOptions.defaults()) : null) {
                String text = task.allGather(token == null ? "" : token.text())[0];
                double[] weights;
                try (Job job = Rankwire.join(JoinOptions.defaults().token(text, rank, task.numPartitions()))) {
                    weights = fit(job.world(), CollectionConverters.asJava(rows));
                }
                task.barrier(); // Closing the token ends the job, so all must have left it.
                return CollectionConverters.asScala((rank == 0 ? List.of(weights) : List.<double[]>of()).iterator());
            }
        }
    }

    static double[] fit(Communicator world, Iterator<double[]> partition) {
        List<double[]> rows = new ArrayList<>();
        partition.forEachRemaining(rows::add);
        long total = world.allReduce((long) rows.size(), Op.SUM);
        double[] weights = new double[TRUE_WEIGHTS.length];
        for (int step = 0; step < STEPS; step++) {
            double[] gradient = new double[weights.length];
            for (double[] row : rows) {
                double error = predict(weights, row) - row[weights.length];
                for (int i = 0; i < weights.length; i++) gradient[i] += error * row[i];
            }
            world.allReduce(Span.of(gradient), Op.SUM);
            for (int i = 0; i < weights.length; i++) weights[i] -= RATE * gradient[i] / total;
        }
        return weights;
    }

    static double predict(double[] weights, double[] row) {
        double sum = 0;
        for (int i = 0; i < weights.length; i++) sum += weights[i] * row[i];
        return sum;
    }
}
