#include "pmu-annotate/options.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "common/opt.h"
#include "common/stage.h"

enum {
	OPT_LINES = OPT_LONG_ONLY,
	OPT_PERCENT_LIMIT,
	OPT_SOURCE,
	OPT_NO_SOURCE,
	OPT_ASM_RAW,
	OPT_DISASSEMBLERS,
	OPT_OBJDUMP,
	OPT_PREFIX,
	OPT_PREFIX_STRIP,
	OPT_SYMFS,
	OPT_DEBUG_DIR
};

static const struct opt table[] = {
	{ 's', "symbol", "SYMBOL", "the function to annotate (default: the hottest)" },
	{ 'd', "dsos", "LIST", "consider only functions of these files" },
	{ OPT_PERCENT_LIMIT, "percent-limit", "PCT",
	  "annotate every function with at least this share" },
	{ OPT_LINES, "lines", NULL,
	  "a record for each source line; inlined cost goes to the call" },
	{ OPT_SOURCE, "source", NULL, "give each instruction's source line (the default)" },
	{ OPT_NO_SOURCE, "no-source", NULL, "do not" },
	{ OPT_ASM_RAW, "asm-raw", NULL, "add the column bytes" },
	{ 'M', "disassembler-style", "STYLE", "att, intel, or whatever objdump -M takes" },
	{ OPT_DISASSEMBLERS, "disassemblers", "LIST",
	  "which to try, in order (llvm,capstone,objdump)" },
	{ OPT_OBJDUMP, "objdump", "PATH", "disassemble with this objdump" },
	{ OPT_PREFIX, "prefix", "DIR", "put DIR before the paths of source files" },
	{ OPT_PREFIX_STRIP, "prefix-strip", "N", "first take N folders off their front" },
	{ 'k', "vmlinux", "FILE", "take the kernel's code from this image" },
	{ OPT_SYMFS, "symfs", "DIR", "look for the profiled files under DIR" },
	{ OPT_DEBUG_DIR, "debug-dir", "DIR", "look for debug files in DIR too; may be repeated" },
	{ 'i', "input", "FILE", "read FILE, as an operand does" },
	{ 'v', "verbose", NULL, "say which disassembler served, and why others did not" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION]... [SYMBOL] [FILE]...",
	"Spread a function's samples over its instructions or its source lines.\n"
	"  pmu-sample -- COMMAND | symbolize | pmu-annotate | fmt",
	table,
};

static void parse_disassemblers(struct disasm_setup *setup, const char *list, const char *origin)
{
	unsigned seen = 0;

	setup->count = 0;
	for (struct str rest = str_of(list), name; str_split(&rest, ',', &name);) {
		enum disassembler which = 0;

		while (which < DISASSEMBLERS && !str_is(str_trim(name), disassembler_names[which]))
			which++;
		if (which == DISASSEMBLERS)
			stage_usage(
				"%s: no disassembler \"%.*s\"; there are llvm, capstone and objdump",
				origin, STR_ARG(name));
		if (!(seen & 1u << which))
			setup->order[setup->count++] = which;
		seen |= 1u << which;
	}
}

static void settle_disassemblers(struct disasm_setup *setup)
{
	static const char variable[] = "PMUPIPE_DISASSEMBLERS";
	const char *list = getenv(variable);

	if (!setup->count && setup->objdump)
		parse_disassemblers(setup, "objdump", "--objdump");
	if (!setup->count)
		parse_disassemblers(setup, list && *list ? list : "llvm,capstone,objdump",
				    variable);
	setup->objdump = setup->objdump ?: "objdump";
}

static int open_folder(const struct opt_parser *parser)
{
	int fd = open(parser->arg, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		stage_usage("--%s: cannot open %s: %s", parser->name, parser->arg, strerror(errno));
	return fd;
}

static void take_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 's':
		options->symbol = parser->arg;
		break;
	case 'd':
		options->dsos = parser->arg;
		break;
	case OPT_PERCENT_LIMIT:
		options->percent_limit = opt_percent(parser, 0, 100);
		break;
	case OPT_LINES:
		options->by_line = true;
		break;
	case OPT_SOURCE:
	case OPT_NO_SOURCE:
		options->source = id == OPT_SOURCE;
		break;
	case OPT_ASM_RAW:
		options->raw_bytes = true;
		break;
	case 'M':
		options->disasm.style = parser->arg;
		break;
	case OPT_DISASSEMBLERS:
		parse_disassemblers(&options->disasm, parser->arg, "--disassemblers");
		break;
	case OPT_OBJDUMP:
		options->disasm.objdump = parser->arg;
		break;
	case OPT_PREFIX:
		options->prefix = parser->arg;
		break;
	case OPT_PREFIX_STRIP:
		options->prefix_strip = opt_u64(parser, 0, 1024);
		break;
	case 'k':
		options->vmlinux = parser->arg;
		break;
	case OPT_SYMFS:
		options->search.root = open_folder(parser);
		break;
	case OPT_DEBUG_DIR:
		close(open_folder(parser));
		array_push(&options->debug_dirs, (char *)parser->arg);
		break;
	case 'i':
		array_push(&options->paths, (char *)parser->arg);
		break;
	case 'v':
		options->verbose = true;
		break;
	}
}

/* That a file has the name is not enough: a program is often called as one of its functions is.
 * A name such as perf.data is meant as input, and its reader says what is wrong with it. */
static bool names_a_stream(const char *operand)
{
	AUTO_CLOSE int fd = elffile_open(AT_FDCWD, operand);
	char start[16] = "";
	struct stat status;

	if (fd >= 0)
		return read(fd, start, sizeof start - 1) >= 0 &&
		       (strstr(start, STREAM_MAGIC) ||
			(strpbrk(operand, "./") && !str_starts(str_of(start), ELFMAG)));
	return strcmp(operand, "-") == 0 ||
	       (stat(operand, &status) == 0 && S_ISFIFO(status.st_mode));
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ .percent_limit = -1, .source = true, .search.root = AT_FDCWD };
	for (int id; (id = opt_next(&parser));)
		take_option(options, id, &parser);
	char **operand = parser.operands;

	if (*operand && !options->symbol && !names_a_stream(*operand))
		options->symbol = *operand++;
	for (; *operand; operand++)
		array_push(&options->paths, *operand);
	array_push(&options->paths, NULL);
	array_push(&options->debug_dirs, NULL);
	options->search.dirs = options->debug_dirs.items;
	if (options->prefix_strip && !options->prefix)
		stage_usage("--prefix-strip needs --prefix");
	if (options->by_line && options->raw_bytes)
		stage_usage("--asm-raw is for instructions, and cannot go with --lines");
	settle_disassemblers(&options->disasm);
}
