package io.rankwire.system.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The example on Spark's local cluster, whose two executors are processes. They talk over TLS, with Spark's own Netty. */
@Tag("testbed")
class SparkTest {
    private static final String SUBMIT = """
            library=$1 work=$2 bin=$JAVA_HOME/bin quick='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
            "$bin/javac" -proc:none -d "$work/classes" -cp "$SPARK_HOME/jars/*:$library" \\
              examples/spark/SparkTraining.java system-tests/src/test/resources/spark/SparkTrials.java
            "$bin/jar" -c -f "$work/app.jar" -C "$work/classes" .
            exec "$bin/java" $quick -cp "$SPARK_HOME/jars/*" --add-opens=java.base/sun.nio.ch=ALL-UNNAMED \\
              --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED \\
              org.apache.spark.deploy.SparkSubmit --master 'local-cluster[2,1,1024]' --jars "${library//:/,}" \\
              --conf spark.ui.enabled=false --conf spark.log.level=WARN --conf "spark.executor.extraJavaOptions=$quick" \\
              --conf spark.executorEnv.RANKWIRE_TRANSPORTS=tcp --conf spark.executorEnv.RANKWIRE_TLS=true \\
              --class SparkTrials "$work/app.jar"
            """;

    @Test
    @Timeout(600)
    void trainingSurvivesASecondCollectAndARetriedStage(@TempDir Path folder) {
        String testbed = Command.CHECKOUT.resolve("testbeds/with-spark").toString();
        Command.of(testbed, "4.2.1", "true").run().succeeded();
        Result result = Command.of(
                        testbed, "4.2.1", "bash", "-ec", SUBMIT, "bash", Command.library(), folder.toString())
                .run();
        assertThat(result.succeeded().lines())
                .containsSubsequence(
                        "first collect: 1 model [2.0, -3.0, 0.5]",
                        "second collect: 1 model [2.0, -3.0, 0.5]",
                        "retried stage: 1 model [2.0, -3.0, 0.5]",
                        "10000 rows were read again");
    }
}
