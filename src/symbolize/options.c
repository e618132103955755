#include "options.h"

#include <errno.h>

#include "base/file.h"
#include "common/opt.h"
#include "common/stage.h"

enum {
	OPT_PARAMS = OPT_LONG_ONLY,
	OPT_NO_DEMANGLE,
	OPT_DEMANGLE_KERNEL,
	OPT_IDS,
	OPT_MAX_STACK,
	OPT_NO_INLINE,
	OPT_SRCLINE,
	OPT_FULL_SOURCE_PATH,
	OPT_ADDR2LINE,
	OPT_RAW_TRACE,
	OPT_SYMFS,
	OPT_DEBUG_DIR,
	OPT_DEBUGINFOD,
	OPT_IGNORE_VMLINUX,
	OPT_KALLSYMS,
};

static const struct opt table[] = {
	{ OPT_PARAMS, "params", NULL, "keep the parameter lists of C++ functions" },
	{ OPT_NO_DEMANGLE, "no-demangle", NULL, "leave C++ and Rust names as the linker has them" },
	{ OPT_DEMANGLE_KERNEL, "demangle-kernel", NULL, "demangle the kernel's names too" },
	{ OPT_IDS, "ids", NULL, "add the columns build_id and vaddr" },
	{ OPT_MAX_STACK, "max-stack", "N", "keep the N innermost frames; 0 drops stacks" },
	{ OPT_NO_INLINE, "no-inline", NULL, "do not add inlined functions to stacks" },
	{ OPT_SRCLINE, "srcline", NULL,
	  "add the columns srcline and srcfile, and lines to frames" },
	{ OPT_FULL_SOURCE_PATH, "full-source-path", NULL,
	  "with --srcline: whole paths, not base names" },
	{ OPT_ADDR2LINE, "addr2line", "PATH", "ask this program for lines and inlined functions" },
	{ OPT_RAW_TRACE, "raw-trace", NULL,
	  "show tracepoints by their fields, without print formats" },
	{ OPT_SYMFS, "symfs", "DIR", "look for the profiled files under DIR" },
	{ OPT_DEBUG_DIR, "debug-dir", "DIR", "look for debug files in DIR too; may be repeated" },
	{ OPT_DEBUGINFOD, "debuginfod", "[URLS]",
	  "fetch missing files from these, or from $DEBUGINFOD_URLS" },
	{ 'k', "vmlinux", "FILE", "take the kernel's names from this image" },
	{ OPT_IGNORE_VMLINUX, "ignore-vmlinux", NULL, "do not look for an image of the kernel" },
	{ OPT_KALLSYMS, "kallsyms", "FILE", "take the kernel's names from this copy of kallsyms" },
	{ 'D', "dump-symtab", NULL, "write the symbol tables in use, in place of the samples" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION]... [FILE]...",
	"Name the addresses in a stream of samples: add the columns dso, sym and symoff.",
	table,
};

static int open_or_fail(const struct opt_parser *parser, int flags)
{
	int fd = open(parser->arg, flags | O_CLOEXEC);

	if (fd < 0)
		stage_fail(STATUS_FAILURE, "--%s: cannot open %s: %s", parser->name, parser->arg,
			   strerror(errno));
	return fd;
}

static void read_kallsyms(struct options *options, const struct opt_parser *parser)
{
	AUTO_CLOSE int fd = open_or_fail(parser, O_RDONLY);

	options->kallsyms_path = parser->arg;
	kallsyms_free(&options->kallsyms);
	if (!kallsyms_read(&options->kallsyms, fd))
		stage_fail(STATUS_FAILURE, "--kallsyms: cannot read %s: %s", parser->arg,
			   strerror(errno));
	if (options->kallsyms.hidden)
		stage_fail(
			STATUS_FAILURE,
			"--kallsyms: all addresses in %s are 0, because kernel.kptr_restrict hides them from this user; copy /proc/kallsyms as root",
			parser->arg);
	if (!options->kallsyms.lines.count)
		stage_fail(STATUS_FAILURE,
			   "--kallsyms: %s has no lines like those of /proc/kallsyms", parser->arg);
}

static void check_vmlinux(const struct opt_parser *parser)
{
	AUTO_CLOSE int fd = open_or_fail(parser, O_RDONLY | O_NONBLOCK);
	AUTO_ELF Elf *elf = elffile_begin(fd);

	if (!elf)
		stage_fail(
			STATUS_FAILURE,
			"--vmlinux: %s is not an ELF file; a vmlinuz will not do, but the kernel's debug package has a vmlinux",
			parser->arg);
}

static void add_debug_dir(struct options *options, const struct opt_parser *parser)
{
	int fd = open_or_fail(parser, O_PATH | O_DIRECTORY);

	file_close(&fd);
	array_push(&options->debug_dirs, xstrdup(parser->arg));
}

static void connect_debuginfod(struct options *options, const char *urls)
{
	struct err err;

	if (urls)
		setenv("DEBUGINFOD_URLS", urls, true);
	if (!str_trim(str_of(getenv("DEBUGINFOD_URLS"))).len)
		stage_usage(
			"--debuginfod needs servers: use --debuginfod=URLS, or set DEBUGINFOD_URLS");
	if (!options->debuginfod.client && !debuginfod_connect(&options->debuginfod, &err))
		stage_fail(STATUS_FAILURE, "--debuginfod: %s", err.text);
}

static void take_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case OPT_PARAMS:
		options->params = true;
		break;
	case OPT_NO_DEMANGLE:
		options->no_demangle = true;
		break;
	case OPT_DEMANGLE_KERNEL:
		options->demangle_kernel = true;
		break;
	case OPT_IDS:
		options->ids = true;
		break;
	case OPT_MAX_STACK:
		options->max_stack = opt_u64(parser, 0, STREAM_MAX_FRAMES);
		options->max_stack_given = true;
		break;
	case OPT_NO_INLINE:
		options->no_inline = true;
		break;
	case OPT_SRCLINE:
		options->srcline = true;
		break;
	case OPT_FULL_SOURCE_PATH:
		options->full_source_path = true;
		break;
	case OPT_ADDR2LINE:
		options->addr2line = parser->arg;
		break;
	case OPT_DEBUGINFOD:
		connect_debuginfod(options, parser->arg);
		break;
	case OPT_RAW_TRACE:
		options->raw_trace = true;
		break;
	case OPT_SYMFS:
		options->symfs = parser->arg;
		options->search.root = open_or_fail(parser, O_PATH | O_DIRECTORY);
		break;
	case OPT_DEBUG_DIR:
		add_debug_dir(options, parser);
		break;
	case 'k':
		check_vmlinux(parser);
		options->vmlinux = parser->arg;
		break;
	case OPT_IGNORE_VMLINUX:
		options->ignore_vmlinux = true;
		break;
	case OPT_KALLSYMS:
		read_kallsyms(options, parser);
		break;
	case 'D':
		options->dump = true;
		stage_writes_records(STREAM_TABLE);
		break;
	}
}

static void refuse_both(bool one, const char *one_name, bool other, const char *other_name)
{
	if (one && other)
		stage_usage("%s and %s do not go together", one_name, other_name);
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ .max_stack = STREAM_MAX_FRAMES, .search.root = AT_FDCWD };
	for (int id; (id = opt_next(&parser));)
		take_option(options, id, &parser);
	refuse_both(options->vmlinux, "--vmlinux", options->ignore_vmlinux, "--ignore-vmlinux");
	refuse_both(options->no_demangle, "--no-demangle", options->params, "--params");
	refuse_both(options->no_demangle, "--no-demangle", options->demangle_kernel,
		    "--demangle-kernel");
	refuse_both(options->dump, "--dump-symtab", options->ids, "--ids");
	refuse_both(options->dump, "--dump-symtab", options->srcline, "--srcline");
	if (options->full_source_path && !options->srcline)
		stage_usage("--full-source-path needs --srcline");
	array_push(&options->debug_dirs, NULL);
	options->search.dirs = options->debug_dirs.items;
	options->paths = parser.operands;
}
