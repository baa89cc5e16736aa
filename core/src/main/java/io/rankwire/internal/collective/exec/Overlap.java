package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.exec.PiecewiseCopy.Piece;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.collective.plan.schedule.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets a schedule run between the download of its input and the upload of its output, while both are under way. It reads the
 * schedule once, to learn when each piece is first needed and last written. The messages stay those of host memory.
 */
final class Overlap {
    private final Invocation call;
    private final PiecewiseCopy download;
    private final PiecewiseCopy upload;

    /** For each round: its steps, and then its group steps. */
    private final StepProgress[][] rounds;

    private final Map<Piece, List<Write>> writes = new HashMap<>();

    /** How many of the upload's pieces may leave, and their bytes. */
    private int finalPieces;

    private long finalBytes;

    /** A step is through with a piece once it has done so many bytes. */
    private record Write(StepProgress step, long bytes) {}

    /** For a call that points at its copies. The two have not been opened. */
    Overlap(Invocation call, PiecewiseCopy download, PiecewiseCopy upload) {
        this.call = call;
        this.download = download;
        this.upload = upload;
        rounds = new StepProgress[call.plan.rounds.length][];
        for (int round = 0; round < rounds.length; round++) {
            PlanCache.Round planned = call.plan.rounds[round];
            List<StepProgress> steps = new ArrayList<>();
            for (Step step : planned.steps) steps.add(follow(step, round));
            for (GroupStep step : planned.groupSteps) steps.add(follow(step, round));
            rounds[round] = steps.toArray(new StepProgress[0]);
        }
        for (List<Write> last : writes.values()) {
            for (Write write : last) write.step.awaited = true;
        }
    }

    /** A round's group steps count on from its other steps. */
    StepProgress step(int round, int index) {
        return rounds[round][index];
    }

    /** For a round that has ended well. */
    void ended(int round) {
        for (StepProgress step : rounds[round]) step.done = StepProgress.ALL;
    }

    /** How many of the first bytes of the upload's flow will not change any more. */
    long finalBytes() {
        List<Piece> pieces = upload.inFlow();
        while (finalPieces < pieces.size() && isFinal(pieces.get(finalPieces)))
            finalBytes = pieces.get(finalPieces++).flowEnd;
        return finalBytes;
    }

    /** In place, what no step writes goes back as it came. */
    private boolean isFinal(Piece piece) {
        for (Write write : writes.getOrDefault(piece, List.of())) {
            if (write.step.done < write.bytes) return false;
        }
        return download.firstMissing(piece.start, piece.end) == piece.end;
    }

    private StepProgress follow(Step step, int round) {
        var progress = new StepProgress(download);
        touch(progress, round, step.left(), step.count(), false);
        touch(progress, round, step.right(), step.count(), false);
        if (step.kind() != Step.Kind.SEND) touch(progress, round, step.target(), step.count(), true);
        return progress;
    }

    private StepProgress follow(GroupStep step, int round) {
        var progress = new StepProgress(download);
        touchBlocks(progress, round, step.input(), step.inputBlocks(), step.count(), false);
        touchBlocks(progress, round, step.output(), step.outputBlocks(), step.outputExtent(), true);
        return progress;
    }

    private void touchBlocks(
            StepProgress step, int round, Place place, @Nullable Partition blocks, long count, boolean written) {
        if (blocks == null) touch(step, round, place, count, written);
        for (int block = 0; blocks != null && block < blocks.size(); block++)
            touch(step, round, place.plus(blocks.offset(block)), blocks.count(block), written);
    }

    /** The user's own host memory lies outside both copies, and so has no pieces. */
    private void touch(StepProgress step, int round, Place place, long count, boolean written) {
        if (place.buffer() == Place.Buffer.SCRATCH) return;
        boolean input = place.buffer() == Place.Buffer.INPUT;
        long address = (input ? call.input : call.output).address();
        if (address == 0) return;
        long start = address + (input ? call.inputOffset : call.outputOffset) + place.offset() * call.call.unitBytes;
        long end = start + count * call.call.unitBytes;
        step.touches(start, end);
        for (Piece piece : download.within(start, end)) {
            long depth = piece.start - start;
            if (piece.round < round || (piece.round == round && piece.depth <= depth)) continue;
            piece.round = round;
            piece.depth = depth;
        }
        if (!written) return;
        for (Piece piece : upload.within(start, end)) {
            long depth = Math.min(piece.end, end) - start;
            if (piece.round != round) writes.remove(piece); // Earlier rounds end first.
            piece.depth = piece.round == round ? Math.max(piece.depth, depth) : depth;
            piece.round = round;
            writes.computeIfAbsent(piece, _ -> new ArrayList<>(1)).add(new Write(step, depth));
        }
    }
}
