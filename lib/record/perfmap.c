#include "record/perfmap.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/num.h"

enum { LONGEST_LINE = 64 << 10 };

static bool parse_line(struct str line, struct jit_symbol *symbol)
{
	bool good = num_parse_hex(str_word(&line), &symbol->start) &&
		    num_parse_hex(str_word(&line), &symbol->size);

	symbol->name = str_trim(line);
	return good && symbol->name.len;
}

static struct str read_at(struct perfmap *map, uint64_t offset, size_t size)
{
	char *into = buf_reserve(&map->scratch, size);
	ssize_t got = pread(map->fd, into, size, (off_t)offset);

	return (struct str){ into, got > 0 ? (size_t)got : 0 };
}

/* jcmd writes a JVM's map anew each time. */
static void restart_if_rewritten(struct perfmap *map)
{
	struct str expected = buf_str(&map->last_line);

	if (str_equal(read_at(map, map->read_to - expected.len, expected.len), expected))
		return;
	int fd = map->fd;

	perfmap_free(map);
	*map = (struct perfmap){ .fd = fd };
}

static void add_line(struct perfmap *map, struct str line, uint64_t time_ns)
{
	struct jit_symbol symbol;

	if (!parse_line(line, &symbol))
		return;
	/* The owner is where to find the line, plus 1; NULL once the entry has been told. */
	struct range range = { symbol.start, symbol.start + symbol.size, 0,
			       (void *)(uintptr_t)(map->read_to + 1) };

	if (ranges_insert(&map->claimed, range))
		array_push(&map->waiting, (struct perfmap_reuse){ range, time_ns });
	else
		ranges_insert(&map->current, range);
}

void perfmap_read(struct perfmap *map, uint64_t from_ns, uint64_t to_ns)
{
	struct stat status;

	restart_if_rewritten(map);
	if (fstat(map->fd, &status) < 0)
		return;
	uint64_t first = map->read_to, size = (uint64_t)status.st_size;
	uint64_t span_ns = to_ns > from_ns ? to_ns - from_ns : 0;

	while (map->read_to < size) {
		struct str rest = read_at(map, map->read_to, LONGEST_LINE), line = { 0 },
			   last = { 0 };

		while (str_split(&rest, '\n', &line) && rest.ptr &&
		       map->read_to + line.len < size) {
			uint64_t left = size - (map->read_to + line.len + 1);
			uint64_t early_ns =
				(uint64_t)((unsigned __int128)span_ns * left / (size - first));

			if (!map->in_long_line)
				add_line(map, line, to_ns - early_ns);
			map->in_long_line = false;
			last = (struct str){ line.ptr, line.len + 1 };
			map->read_to += last.len;
		}
		/* An overlong line is stepped over, but not a hole, which could be of any size. */
		if (!last.ptr && line.len == LONGEST_LINE && !memchr(line.ptr, '\0', line.len)) {
			map->in_long_line = true;
			map->read_to += line.len;
			last = line;
		}
		if (!last.ptr)
			break;
		map->last_line.len = 0;
		buf_add(&map->last_line, last);
	}
}

static const struct range *current_at(struct perfmap *map, uint64_t address)
{
	if (!map->current.count)
		return NULL;
	map->hints = map->hints ?: xcalloc(1, sizeof *map->hints);
	return ranges_find_hinted(&map->current, address, ranges_hint(map->hints, address >> 7));
}

enum perfmap_answer perfmap_find(struct perfmap *map, uint64_t address, uint64_t time_ns,
				 struct jit_symbol *symbol)
{
	/* An entry that is the first for this very address cannot be premature. */
	while (map->next_waiting < map->waiting.count &&
	       (map->waiting.items[map->next_waiting].time_ns <= time_ns ||
		(!current_at(map, address) && ranges_find(&map->claimed, address))))
		ranges_insert(&map->current, map->waiting.items[map->next_waiting++].range);
	if (map->next_waiting == map->waiting.count)
		map->next_waiting = map->waiting.count = 0;
	const struct range *found = current_at(map, address);

	if (!found || !found->owner)
		return found ? PERFMAP_TOLD : PERFMAP_NONE;
	struct range told = { found->start, found->end };
	uint64_t line_at = (uintptr_t)found->owner - 1;
	struct str text = read_at(map, line_at, 512), line = { 0 };

	if (!memchr(text.ptr, '\n', text.len))
		text = read_at(map, line_at, LONGEST_LINE);
	str_split(&text, '\n', &line);
	if (!parse_line(line, symbol) || address - symbol->start >= symbol->size)
		return PERFMAP_NONE;
	/* Newer entries may have taken a part. */
	symbol->start = told.start;
	symbol->size = told.end - told.start;
	ranges_insert(&map->current, told);
	return PERFMAP_NEW;
}

void perfmap_free(struct perfmap *map)
{
	free(map->hints);
	buf_free(&map->last_line);
	buf_free(&map->scratch);
	ranges_free(&map->current);
	ranges_free(&map->claimed);
	array_free(&map->waiting);
}
