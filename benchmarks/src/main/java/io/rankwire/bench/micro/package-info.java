/** JMH benchmarks, behind {@code benchmarks/jmh}. */
@NullMarked
package io.rankwire.bench.micro;

import org.jspecify.annotations.NullMarked;
