/**
 * The command line. It parses options, calls the library, and owns the terminal, signals and exit codes.
 */
@NullMarked
package dbloadgen.cli;

import org.jspecify.annotations.NullMarked;
