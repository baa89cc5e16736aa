package io.rankwire.internal.collective.plan.select;

import org.jspecify.annotations.Nullable;

/**
 * One way to serve a call.
 *
 * @param nanos the predicted time; infinite if it is refused
 * @param refusal why it cannot serve the call, or null
 * @param measured whether a tuning file's times for this algorithm went into the prediction
 */
public record Candidate(String name, double nanos, @Nullable String refusal, boolean measured) {}
