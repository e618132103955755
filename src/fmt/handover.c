#include "fmt/handover.h"

#include <fcntl.h>
#include <paths.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/num.h"
#include "common/stop.h"
#include "fmt/options.h"
#include "fmt/peek.h"

/* How many entries of PATH have been tried. Another copy of us, or a script that runs us, goes on
 * from there, so no arrangement of them can loop. */
#define TRIED_VARIABLE "PMUPIPE_FMT_TRIED"

enum { OPERAND = 1 };

/* Known only so that their values are not taken for our options or for files. */
static const char their_letters[] = "-:0123456789cstuw:p:g:";
static const struct option their_options[] = {
	{ "crown-margin", no_argument, NULL, 'c' },
	{ "prefix", required_argument, NULL, 'p' },
	{ "split-only", no_argument, NULL, 's' },
	{ "tagged-paragraph", no_argument, NULL, 't' },
	{ "uniform-spacing", no_argument, NULL, 'u' },
	{ "width", required_argument, NULL, 'w' },
	{ "goal", required_argument, NULL, 'g' },
	{ 0 },
};

static bool abbreviates(struct str argument, const char *name)
{
	struct str typed = { 0 };

	return str_skip(&argument, "--") && str_split(&argument, '=', &typed) &&
	       strncmp(typed.ptr, name, typed.len) == 0;
}

static bool is_our_option(int letter, const char *argument)
{
	for (const struct opt *opt = options_table; opt->name; opt++)
		if (letter ? letter == opt->id : abbreviates(str_of(argument), opt->name))
			return true;
	return letter ? letter == 'h'
		      : !strcmp(argument, "--help") || !strcmp(argument, "--version");
}

struct arguments {
	bool are_ours;
	char **first_operand; /* NULL if there is none */
	bool names_stdin;
};

static void note_operand(struct arguments *arguments, char **operand)
{
	arguments->first_operand = arguments->first_operand ?: operand;
	arguments->names_stdin |= strcmp(*operand, "-") == 0;
}

static struct arguments scan(int argc, char **argv)
{
	struct arguments arguments = { 0 };

	for (int id; (id = getopt_long(argc, argv, their_letters, their_options, NULL)) != -1;) {
		if (id == OPERAND)
			note_operand(&arguments, &argv[optind - 1]);
		else if (id == '?')
			arguments.are_ours |= is_our_option(optopt, argv[optind - 1]);
	}
	for (int i = optind; i < argc; i++)
		note_operand(&arguments, &argv[i]);
	return arguments;
}

static bool starts_with_stream(const struct arguments *arguments)
{
	static char standard_input[] = "-";
	char **operand = arguments->first_operand;
	struct stat status;

	if (!operand || strcmp(*operand, "-") == 0)
		return peek_is_stream(STDIN_FILENO);
	if (stat(*operand, &status) < 0 || !(S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode)))
		return false;
	AUTO_CLOSE int fd = open(*operand, O_RDONLY | O_CLOEXEC);
	bool is_stream = peek_is_stream(fd);

	/* A named pipe would not open again once its writer has gone. */
	if (S_ISFIFO(status.st_mode) && !arguments->names_stdin && fd > STDIN_FILENO &&
	    dup2(fd, STDIN_FILENO) == 0)
		*operand = standard_input;
	return is_stream;
}

static bool is_this_program(const char *path)
{
	struct stat self, other;

	return stat("/proc/self/exe", &self) == 0 && stat(path, &other) == 0 &&
	       self.st_dev == other.st_dev && self.st_ino == other.st_ino;
}

/* Returns if there is none, and then our own messages say what is wrong with the input. */
static void become_next_fmt(char **argv)
{
	static char name[] = "fmt";
	struct str folders = str_of(getenv("PATH") ?: _PATH_DEFPATH);
	uint64_t tried = 0, position = 0;

	num_parse_u64(str_of(getenv(TRIED_VARIABLE)), &tried);
	argv[0] = name;
	for (struct str folder; str_split(&folders, ':', &folder);) {
		AUTO_FREE char *path =
			xasprintf("%.*s%sfmt", STR_ARG(folder), folder.len ? "/" : "");
		AUTO_FREE char *count = xasprintf("%ju", (uintmax_t)++position);

		if (position > tried && !is_this_program(path) &&
		    setenv(TRIED_VARIABLE, count, 1) == 0)
			execv(path, argv);
	}
}

void handover_prose(int argc, char **argv)
{
	struct arguments arguments = scan(argc, argv);

	if (arguments.are_ours || starts_with_stream(&arguments))
		return;
	/* We sat out a Ctrl-C that would have ended the system's fmt. */
	if (stop_signal()) {
		signal(SIGINT, SIG_DFL);
		raise(SIGINT);
	}
	become_next_fmt(argv);
}
