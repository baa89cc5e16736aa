package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Place;

/** Receives operands from several members at once and combines them in the canonical order. */
public final class Fold {
    private Fold() {}

    /**
     * Receives in {@code round} and finishes at the start of the next. Takes scratch for all but two operands.
     *
     * @param members whose operands are combined, in order; at least two, and this member is one of them
     * @param result may be {@code own}
     */
    public static void receive(Part part, int round, int[] members, Place own, Place result, long count) {
        int mine = 0;
        while (members[mine] != part.me()) mine++;
        Place[] operands = new Place[members.length];
        operands[mine] = own;
        for (int i = 0; i < members.length; i++) {
            if (i == (mine ^ 1)) {
                part.combine(round, members[i], result, own, count);
                operands[mine & ~1] = result;
            } else if (i != mine) {
                operands[i] = part.scratch(count);
                part.receive(round, members[i], operands[i], count);
            }
        }
        for (int stride = 1; stride < members.length; stride *= 2) {
            for (int left = 0; left + stride < members.length; left += 2 * stride) {
                boolean holdsMine = mine >= left && mine < left + 2 * stride;
                if (holdsMine && stride == 1) continue;
                Place target = holdsMine ? result : operands[left];
                part.reduce(round + 1, target, operands[left], operands[left + stride], count);
                operands[left] = target;
            }
        }
    }
}
