/** A JUnit Jupiter extension that runs a test on several ranks. */
@NullMarked
package io.rankwire.testkit;

import org.jspecify.annotations.NullMarked;
