#include "pmu-top/source.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "common/stage.h"

static void start(struct top *top, struct child *child, enum tool tool, int input)
{
	struct err err;

	if (!child_start(child, tool_names[tool], &top->options.words[tool], input, CHILD_PIPE,
			 &err))
		stage_die(&err);
}

void source_start(struct top *top)
{
	if (top->options.starts_sampler) {
		/* A command must not take our keys. */
		AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

		start(top, &top->sampler, TOOL_SAMPLER, nothing);
		dup2(top->sampler.from, STDIN_FILENO);
		file_close(&top->sampler.from);
	}
	start(top, &top->symbolize, TOOL_SYMBOLIZE, STDIN_FILENO);
	dup2(top->symbolize.from, STDIN_FILENO);
	file_close(&top->symbolize.from);
}

void source_poke(const struct top *top)
{
	command_signal(&top->sampler.command, SIGUSR2);
}
