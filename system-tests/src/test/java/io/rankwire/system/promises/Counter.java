package io.rankwire.system.promises;

import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.Window;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Each rank adds 1 to rank 0's counter so many times, and to a second one, by a get and a put, each hundredth time. */
public final class Counter {
    private Counter() {}

    public static void main(String[] args) {
        try (Job job = Rankwire.join();
                Window window = Window.allocate(job.world(), DataType.LONG, 2)) {
            Span one = Span.of(new long[] {1});
            Span fetched = job.allocate(DataType.LONG, 1);
            MemorySegment word = fetched.segment();
            for (int left = Integer.parseInt(args[0]); left > 0; left -= 100) {
                window.lockShared(0);
                for (int i = 0; i < 99; i++) window.accumulate(one, Op.SUM, 0, 0);
                window.getAndAccumulate(1, Op.SUM, 0, 0);
                window.unlock(0);
                window.lock(0);
                window.get(fetched, 0, 1);
                word.set(ValueLayout.JAVA_LONG, 0, word.get(ValueLayout.JAVA_LONG, 0) + 1);
                window.put(fetched, 0, 1);
                window.unlock(0);
            }
            window.fence();
            if (job.world().rank() == 0)
                System.out.println(Arrays.toString(window.local().segment().toArray(ValueLayout.JAVA_LONG)));
        }
    }
}
