/** A JUnit Jupiter extension that runs a test on several ranks. It uses only Rankwire's public API. */
@NullMarked
package io.rankwire.testkit;

import org.jspecify.annotations.NullMarked;
