/** Every {@code RANKWIRE_*} setting, declared once with its default and help text. Uses nothing else of Rankwire. */
@NullMarked
package io.rankwire.internal.settings;

import org.jspecify.annotations.NullMarked;
