import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;

/** Runs the example's stage twice, and then with an executor that dies while the other rank is in an allReduce. */
public class SparkTrials {
    public static void main(String[] args) {
        try (var spark = new JavaSparkContext(new SparkConf().setAppName("trials"))) {
            JavaRDD<double[]> rows = SparkTraining.rows(spark, 2);
            JavaRDD<double[]> model = SparkTraining.train(rows);
            check("first collect", model.collect());
            check("second collect", model.collect());

            LongAccumulator retried = spark.sc().longAccumulator();
            JavaRDD<double[]> doomed = rows.map(row -> {
                TaskContext task = TaskContext.get();
                if (task.stageAttemptNumber() == 0 && task.partitionId() == 1) Runtime.getRuntime().halt(1);
                if (task.stageAttemptNumber() > 0) retried.add(1);
                return row;
            });
            check("retried stage", SparkTraining.train(doomed).repartition(1).collect());
            System.out.println(retried.value() + " rows were read again");
        }
    }

    private static void check(String what, List<double[]> models) {
        double[] rounded = Arrays.stream(models.getFirst()).map(weight -> Math.rint(1e6 * weight) / 1e6).toArray();
        System.out.println(what + ": " + models.size() + " model " + Arrays.toString(rounded));
    }
}
