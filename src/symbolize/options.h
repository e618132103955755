/* What the user has asked of symbolize. */
#pragma once
#include "base/array.h"
#include "binary/debugfile.h"
#include "binary/debuginfod.h"
#include "binary/kallsyms.h"

struct options {
	char **paths;
	bool params, no_demangle, demangle_kernel;
	bool ids, dump, raw_trace;
	bool no_inline, srcline, full_source_path;
	const char *addr2line;
	bool max_stack_given;
	size_t max_stack;

	const char *symfs;
	struct debug_search search; /* its root is the symfs folder */
	ARRAY(char *) debug_dirs;
	struct debuginfod debuginfod; /* zeroed unless it was asked for */

	const char *vmlinux;
	bool ignore_vmlinux;
	const char *kallsyms_path;
	struct kallsyms kallsyms;
};

/* A mistake, or a file or folder that cannot be used, ends the program. */
void options_parse(struct options *options, int argc, char **argv);
