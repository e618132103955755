#include "debuginfo/addr2line.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/num.h"
#include "proc/consultant.h"

enum { REPLY_SIZE_LIMIT = 1 << 20 };

struct addr2line {
	const char *program;
	struct consultant process;
	struct err start_error;
	struct buf reply;
	size_t answered; /* how much of the reply is dealt with */
};

struct addr2line *addr2line_start(const char *program, int fd)
{
	const char *argv[] = { program, "-a", "-f", "-i", "-e", CONSULTANT_FILE, NULL };
	struct addr2line *child = xcalloc(1, sizeof *child);

	child->program = program;
	consultant_start(&child->process, argv, fd, &child->start_error);
	return child;
}

void addr2line_stop(struct addr2line *child)
{
	if (!child)
		return;
	consultant_end(&child->process);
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
		ssize_t got = TEMP_FAILURE_RETRY(
			read(child->process.socket, reply->data + reply->len, 4096));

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
	if (TEMP_FAILURE_RETRY(send(child->process.socket, question, (size_t)length,
				    MSG_NOSIGNAL)) != length ||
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

	if (child->start_error.code) {
		*err = child->start_error;
		child->start_error.code = 0;
		return false;
	}
	if (!child->process.pid || !address)
		return true;
	if (!ask(child, address, &lines)) {
		consultant_end(&child->process);
		return fail(err, EPIPE, "%s ended or did not answer as addr2line does",
			    child->program);
	}
	parse(lines, answer);
	return true;
}
