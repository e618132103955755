#include "top/prologue.h"

#include <inttypes.h>

#include "stream/meta.h"

/* These are about samples that have gone, which were named already. */
static const char *const spent[] = { "sym",	  "pending", "lost", "throttle", "unnamed",
				     "truncated", "string",  "end",  "forget" };

static void forget(struct prologue *prologue, uint64_t pid)
{
	struct buf *lines = idmap_remove(&prologue->mappings, pid);

	if (lines)
		buf_free(lines);
	free(lines);
}

static struct buf *mappings_of(struct prologue *prologue, uint64_t pid)
{
	struct buf *lines = idmap_get(&prologue->mappings, pid);

	if (!lines) {
		lines = xcalloc(1, sizeof *lines);
		idmap_put(&prologue->mappings, pid, lines);
	}
	return lines;
}

/* A mapping that is made again and again is kept once, in its latest place. */
static void add_mapping(struct buf *lines, struct str line)
{
	size_t start = lines->len;
	struct str pair;

	str_split(&line, '\t', &pair);
	while (str_split(&line, '\t', &pair))
		if (!str_starts(pair, "pid="))
			buf_printf(lines, "\t%.*s", STR_ARG(pair));
	buf_add_char(lines, '\n');
	size_t length = lines->len - start;
	char *earlier = memmem(lines->data, start, lines->data + start, length);

	if (earlier && (earlier == lines->data || earlier[-1] == '\n')) {
		lines->len -= length;
		memmove(earlier, earlier + length, lines->len - (size_t)(earlier - lines->data));
	}
}

static void take_fork(struct prologue *prologue, uint64_t pid, struct str line)
{
	uint64_t parent = pid;

	forget(prologue, pid);
	meta_get_u64(line, "parent", &parent);
	const struct buf *inherited = idmap_get(&prologue->mappings, parent);

	if (inherited)
		buf_add(mappings_of(prologue, pid), buf_str(inherited));
}

static void take_line(struct prologue *prologue, struct str line)
{
	struct str name = meta_name(line);
	uint64_t pid = 0;

	for (size_t i = 0; i < COUNT_OF(spent); i++)
		if (str_is(name, spent[i]))
			return;
	if (str_starts(line, STREAM_MAGIC))
		prologue_free(prologue);
	meta_get_u64(line, "pid", &pid);
	if (str_is(name, "mmap"))
		add_mapping(mappings_of(prologue, pid), line);
	else if (str_is(name, "fork"))
		take_fork(prologue, pid, line);
	else if (str_is(name, "exec") || str_is(name, "exit"))
		forget(prologue, pid);
	else if (!meta_get(line, "pid").ptr)
		dict_put(&prologue->header, line, NULL);
}

void prologue_take(struct prologue *prologue, struct str lines)
{
	for (struct str line; str_split(&lines, '\n', &line) && line.len;)
		take_line(prologue, line);
}

void prologue_write(const struct prologue *prologue, struct buf *out)
{
	dict_each(void, line, &prologue->header) {
		buf_add(out, dict_key(&prologue->header, line));
		buf_add_char(out, '\n');
	}
	idmap_each(slot, &prologue->mappings) {
		struct str lines = buf_str(slot->value);

		for (struct str pairs; str_split(&lines, '\n', &pairs) && lines.ptr;)
			buf_printf(out, "#mmap\tpid=%" PRIu64 "%.*s\n", slot->id, STR_ARG(pairs));
	}
}

void prologue_free(struct prologue *prologue)
{
	idmap_each(slot, &prologue->mappings) {
		buf_free(slot->value);
		free(slot->value);
	}
	idmap_free(&prologue->mappings);
	dict_free(&prologue->header);
}
