#include "top/child.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

enum { PATIENCE_MS = 2000 };

void words_add(struct words *words, const char *format, ...)
{
	va_list args;
	char *word;

	va_start(args, format);
	if (vasprintf(&word, format, args) < 0)
		abort();
	va_end(args);
	array_push(words, word);
}

void words_add_all(struct words *words, const struct words *more)
{
	array_each(word, more)
		array_push(words, xstrdup(*word));
}

void words_free(struct words *words)
{
	array_each(word, words)
		free(*word);
	array_free(words);
}

static bool make_argv(struct words *argv, const char *tool, const struct words *arguments,
		      struct err *err)
{
	AUTO_FREE char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		return fail_errno(err, "cannot find %s: /proc/self/exe", tool);
	words_add(argv, "%.*s%s", (int)(str_basename(str_of(self)).ptr - self), self, tool);
	words_add_all(argv, arguments);
	array_push(argv, NULL);
	return true;
}

/* A command inherits our standard streams, so they are its own while it is forked. */
static bool prepare(struct command *command, char *const *argv, int input, int output,
		    struct err *err)
{
	AUTO_CLOSE int own_input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	AUTO_CLOSE int own_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);

	if (own_input < 0 || own_output < 0)
		return fail_errno(err, "cannot run %s", argv[0]);
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	bool prepared = command_prepare(command, argv, false, err);

	dup2(own_input, STDIN_FILENO);
	dup2(own_output, STDOUT_FILENO);
	return prepared;
}

bool child_start(struct child *child, const char *tool, const struct words *arguments, int input,
		 int output, struct err *err)
{
	SCOPED(words_free) struct words argv = { 0 };
	int in[2] = { -1, -1 }, out[2] = { -1, -1 };
	bool started = ((input != CHILD_PIPE || pipe2(in, O_CLOEXEC) == 0) &&
			(output != CHILD_PIPE || pipe2(out, O_CLOEXEC) == 0)) ||
		       fail_errno(err, "cannot run %s", tool);

	*child = (struct child){ .to = in[1], .from = out[0] };
	started = started && make_argv(&argv, tool, arguments, err) &&
		  prepare(&child->command, argv.items, input == CHILD_PIPE ? in[0] : input,
			  output == CHILD_PIPE ? out[1] : output, err) &&
		  command_start(&child->command, err);
	child->command.argv = NULL;
	file_close(&in[0]);
	file_close(&out[1]);
	if (!started) {
		file_close(&child->to);
		file_close(&child->from);
	}
	return started;
}

void child_stop(struct child *child)
{
	if (!child->command.pid)
		return;
	command_signal(&child->command, SIGTERM);
	file_close(&child->from);
	file_close(&child->to);
	if (!command_wait(&child->command, PATIENCE_MS)) {
		command_signal(&child->command, SIGKILL);
		command_wait(&child->command, -1);
	}
	*child = (struct child){ 0 };
}
