/* A tool's one table of options, from which come its parsing, its --help and its completion. */
#pragma once
#include <getopt.h>
#include <stdint.h>

#include "base/buf.h"

/* Options with no letter take their ids from here upwards. */
enum { OPT_LONG_ONLY = 256 };

struct completion;
/* Calls complete_offer for each value that a shell should offer. */
typedef void opt_completer(const struct completion *completion);

struct opt {
	int id; /* the letter, if it has one */
	const char *name;
	const char *arg; /* NULL for a flag; in [brackets] if optional */
	const char *help; /* NULL for another spelling of the row above, with the same id */
	/* Not needed where arg is FILE, PATH, DIR, KEYS, COLUMN or choices such as "csv|tsv". */
	opt_completer *values;
};

struct usage {
	const char *synopsis; /* what follows the tool's name */
	const char *summary;
	const struct opt *options; /* ends with { 0 } */
	bool runs_command; /* options end at the first operand */
	opt_completer *operands; /* NULL for files */
	const char *elsewhere; /* for an unknown option: what is another stage's job */
};

struct opt_parser {
	const char *arg; /* of the current option */
	const char *name; /* of the current option, without dashes */
	char **operands; /* once opt_next has returned 0; ends with NULL */

	const struct usage *usage;
	int argc;
	char **argv;
	struct option *longs;
	struct buf shorts;
};

struct opt_parser opt_begin(const struct usage *usage, int argc, char **argv);
/* The next option's id, or 0 after the last. --help, --version and mistakes end the program. */
int opt_next(struct opt_parser *parser);

/* The current argument as a value; a bad one ends the program as bad usage. */
uint64_t opt_u64(const struct opt_parser *parser, uint64_t lowest, uint64_t highest);
double opt_percent(const struct opt_parser *parser, double lowest, double highest);
uint64_t opt_duration_ns(const struct opt_parser *parser); /* above 0 */
_Noreturn void opt_refuse(const struct opt_parser *parser, const char *expected);
