/** The command line: one class to a subcommand, and groups of options that several subcommands share. */
@NullMarked
package io.rankwire.launcher.cli;

import org.jspecify.annotations.NullMarked;
