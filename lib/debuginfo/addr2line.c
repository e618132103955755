#include "debuginfo/addr2line.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/num.h"

/* GNU addr2line takes tens of seconds over its first answer for the largest programs. */
enum { PATIENCE_SECONDS = 120, REPLY_SIZE_LIMIT = 1 << 20 };

struct addr2line {
	const char *program;
	pid_t pid; /* 0 when it is not running */
	int socket; /* unlike a pipe, it raises no SIGPIPE */
	int start_error;
	struct buf reply;
	size_t answered; /* how much of the reply is dealt with */
};

/* With this variable, all three programs would fetch files from the network. */
static char **offline_environment(void)
{
	ARRAY(char *) kept = { 0 };

	for (char **entry = environ; *entry; entry++)
		if (!str_starts(str_of(*entry), "DEBUGINFOD_URLS="))
			array_push(&kept, *entry);
	array_push(&kept, NULL);
	return kept.items;
}

static int spawn(struct addr2line *child, int socket, int fd)
{
	const char *argv[] = { child->program, "-a", "-f", "-i", "-e", "/proc/self/fd/3", NULL };
	AUTO_FREE char **environment = offline_environment();
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fd, 3);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	/* A group of its own, to outlast the Ctrl-C that we outlast. It ends with its input. */
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
	int error = posix_spawnp(&child->pid, child->program, &actions, &attributes,
				 (char *const *)argv, environment);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

static void end_process(struct addr2line *child)
{
	file_close(&child->socket);
	if (!child->pid)
		return;
	kill(-child->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
	child->pid = 0;
}

struct addr2line *addr2line_start(const char *program, int fd)
{
	const struct timeval patience = { PATIENCE_SECONDS };
	struct addr2line *child = xmalloc(sizeof *child);
	int ends[2];

	*child = (struct addr2line){ program, .socket = -1 };
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
		child->start_error = errno;
		return child;
	}
	child->socket = ends[0];
	setsockopt(child->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
	setsockopt(child->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
	child->start_error = spawn(child, ends[1], fd);
	if (child->start_error)
		child->pid = 0;
	close(ends[1]);
	return child;
}

void addr2line_stop(struct addr2line *child)
{
	if (!child)
		return;
	end_process(child);
	buf_free(&child->reply);
	free(child);
}

/* Reads up to the end of the line that echoes the address, which starts at *start. */
static bool await_echo(struct addr2line *child, uint64_t address, size_t *start)
{
	struct buf *reply = &child->reply;

	while (reply->len < REPLY_SIZE_LIMIT) {
		char *line = buf_reserve(reply, 4096) - reply->len + child->answered;
		const char *end = memchr(line, '\n', reply->len - child->answered);
		uint64_t echoed;

		if (end) {
			struct str text = str_between(line, end);

			*start = child->answered;
			child->answered += text.len + 1;
			if (str_starts(text, "0x") && num_parse_hex(text, &echoed) &&
			    echoed == address)
				return true;
			continue;
		}
		ssize_t got =
			TEMP_FAILURE_RETRY(read(child->socket, reply->data + reply->len, 4096));

		if (got <= 0)
			break;
		reply->len += (size_t)got;
	}
	return false;
}

/* A reply has no end mark, so the echo of a second address, 0, serves as one. */
static bool ask(struct addr2line *child, uint64_t address, struct str *lines)
{
	struct buf *reply = &child->reply;
	char question[32];
	int length = snprintf(question, sizeof question, "0x%" PRIx64 "\n0x0\n", address);
	size_t first, end;

	if (child->answered) {
		reply->len -= child->answered;
		memmove(reply->data, reply->data + child->answered, reply->len);
		child->answered = 0;
	}
	if (TEMP_FAILURE_RETRY(send(child->socket, question, (size_t)length, MSG_NOSIGNAL)) !=
		    length ||
	    !await_echo(child, address, &first))
		return false;
	first = child->answered;
	if (!await_echo(child, 0, &end))
		return false;
	*lines = (struct str){ reply->data + first, end - first };
	return true;
}

static struct str before(struct str text, const char *mark)
{
	const char *at = memmem(text.ptr, text.len, mark, strlen(mark));

	return at ? str_between(text.ptr, at) : text;
}

static bool take_number(struct str *text, uint64_t *number)
{
	const char *colon = memrchr(text->ptr, ':', text->len);

	if (!colon)
		return false;
	struct str digits = str_between(colon + 1, text->ptr + text->len);

	if (!str_is(digits, "?") && !num_parse_u64(digits, number))
		return false;
	*text = str_between(text->ptr, colon);
	return true;
}

/* "a.c:12", "a.c:12 (discriminator 3)", elfutils' "a.c:12:5", or "??:?". */
static struct source_line parse_line(struct str text)
{
	uint64_t number = 0;

	text = before(text, " (discriminator ");
	if (take_number(&text, &number))
		take_number(&text, &number);
	return !number ? (struct source_line){ 0 } : (struct source_line){ text, (unsigned)number };
}

/* Pairs of lines, innermost first: a function, and the place in it. */
static void parse(struct str lines, struct answer *answer)
{
	struct str callee = { 0 }, name, place;

	while (str_split(&lines, '\n', &name) && str_split(&lines, '\n', &place)) {
		struct source_line line = parse_line(place);

		if (!callee.ptr)
			answer->line = line;
		else if (callee.len && !str_is(callee, "??"))
			array_push(&answer->calls, (struct inlined_call){ callee, line });
		callee = before(name, " inlined at ");
		answer->function_file = line.file;
	}
}

bool addr2line_find(struct addr2line *child, uint64_t address, struct answer *answer,
		    struct err *err)
{
	struct str lines;

	if (child->start_error) {
		errno = child->start_error;
		child->start_error = 0;
		return fail_errno(err, "cannot run %s", child->program);
	}
	if (!child->pid || !address)
		return true;
	if (!ask(child, address, &lines)) {
		end_process(child);
		return fail(err, EPIPE, "%s ended or did not answer as addr2line does",
			    child->program);
	}
	parse(lines, answer);
	return true;
}
