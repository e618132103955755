#include "pmu-top/catalogue.h"

#include <unistd.h>

#include "base/file.h"
#include "common/stage.h"

/* Cuts up a line of --help in place: "  -F, --freq HZ   samples a second". */
static bool parse_line(char *line, struct opt *opt)
{
	char *name = strstr(line, "--"), *gap = name ? strstr(name, "  ") : NULL;

	if (!gap || name - line != (ptrdiff_t)strlen("  -F, "))
		return false;
	*opt = (struct opt){ .name = name + strlen("--"), .help = gap + strspn(gap, " ") };
	*gap = '\0';
	char *end = name + strcspn(name, " [");

	if (*end)
		opt->arg = end + 1;
	/* --name[=VALUE] is the optional [VALUE]. */
	if (*end == '[')
		end[1] = '[';
	*end = '\0';
	return strcmp(opt->name, "help") != 0 && strcmp(opt->name, "version") != 0;
}

void catalogue_read(struct catalogue *catalogue)
{
	SCOPED(words_free) struct words help = { 0 };
	struct child children[TOOLS];
	struct err err;

	words_add(&help, "--help");
	for (enum tool tool = 0; tool < TOOLS; tool++)
		if (!child_start(&children[tool], tool_names[tool], &help, STDIN_FILENO, CHILD_PIPE,
				 &err))
			stage_die(&err);
	for (enum tool tool = 0; tool < TOOLS; tool++) {
		struct opt opt;

		file_read_rest(children[tool].from, &catalogue->helps[tool]);
		child_stop(&children[tool]);
		for (char *rest = buf_text(&catalogue->helps[tool]), *line;
		     (line = strsep(&rest, "\n"));)
			if (parse_line(line, &opt))
				array_push(catalogue, (struct catalogue_option){ opt, tool });
	}
}

const struct opt *catalogue_find(const struct catalogue *catalogue, enum tool tool,
				 const char *name)
{
	array_each(option, catalogue)
		if (option->tool == tool && strcmp(option->opt.name, name) == 0)
			return &option->opt;
	return NULL;
}
