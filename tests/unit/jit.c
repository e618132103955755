/* The two files in which a JIT names its code: perf maps and jitdumps. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "record/jitdump.h"
#include "records.h"
#include "unit.h"

static struct buf text;

static void grow(struct perfmap *map, const char *lines, uint64_t from_ns, uint64_t to_ns)
{
	assert_true(file_write_all(map->fd, str_of(lines)));
	perfmap_read(map, from_ns, to_ns);
}

static void describe(const struct jit_symbol *symbol, uint64_t time_ns, void *context)
{
	(void)context;
	buf_printf(&text, "%" PRIx64 "+%" PRIx64 " %.*s @%" PRIu64 ";", symbol->start, symbol->size,
		   STR_ARG(symbol->name), time_ns);
}

static const char *find(struct perfmap *map, uint64_t address, uint64_t time_ns)
{
	struct jit_symbol symbol;
	enum perfmap_answer answer = perfmap_find(map, address, time_ns, &symbol);

	if (answer != PERFMAP_NEW)
		return answer == PERFMAP_TOLD ? "told" : "none";
	text.len = 0;
	describe(&symbol, time_ns, NULL);
	return buf_text(&text);
}

#define OPEN_MAP(map)                               \
	AUTO_CLOSE int fd = memfd_create("map", 0); \
	SCOPED(perfmap_free) struct perfmap map = { .fd = fd }

TEST(an_entry_is_told_once_and_half_a_line_waits)
{
	OPEN_MAP(map);
	grow(&map, "0x100 0x10 a name\r\nnonsense\n300 10\n200 10 ha", 0, 1);
	assert_string_equal(find(&map, 0x10f, 1), "100+10 a name @1;");
	assert_string_equal(find(&map, 0x100, 1), "told");
	assert_string_equal(find(&map, 0x110, 1), "none");
	assert_string_equal(find(&map, 0x300, 1), "none");
	assert_string_equal(find(&map, 0x200, 1), "none");
	grow(&map, "lf\n", 1, 2);
	assert_string_equal(find(&map, 0x200, 2), "200+10 half @2;");
}

TEST(a_reused_address_changes_name_at_its_estimated_time)
{
	OPEN_MAP(map);
	grow(&map, "100 20 old\n", 0, 100);
	grow(&map, "100 10 new\n900 10 end\n", 100, 200);
	assert_string_equal(find(&map, 0x100, 149), "100+20 old @149;");
	assert_string_equal(find(&map, 0x100, 150), "100+10 new @150;");
	assert_string_equal(find(&map, 0x110, 150), "told");
}

TEST(a_map_that_is_written_anew_is_read_anew)
{
	OPEN_MAP(map);
	grow(&map, "100 10 old\n", 0, 1);
	lseek(fd, 0, SEEK_SET);
	grow(&map, "200 10 new\n", 1, 2);
	assert_string_equal(find(&map, 0x100, 2), "none");
	assert_string_equal(find(&map, 0x200, 2), "200+10 new @2;");
}

TEST(an_overlong_line_costs_no_other_entry)
{
	SCOPED(buf_free) struct buf line = { 0 };

	OPEN_MAP(map);
	buf_add_text(&line, "100 10 ");
	buf_add_repeated(&line, 'x', (64 << 10) - line.len);
	grow(&map, buf_text(&line), 0, 1);
	grow(&map, "300 10 still the same line\n200 10 next\n", 1, 2);
	assert_string_equal(find(&map, 0x200, 2), "200+10 next @2;");
	assert_string_equal(find(&map, 0x300, 2), "none");
}

static const char *read_dump(struct str bytes)
{
	AUTO_CLOSE int fd = memfd_create("dump", 0);

	assert_true(file_write_all(fd, bytes));
	text.len = 0;
	return jitdump_read(fd, describe, NULL) ? buf_text(&text) : "no jitdump";
}

/* A load, a record of another type, a move, and a move of code that was never loaded. */
static void add_dump(struct buf *out, uint64_t flags)
{
	ADD_WORDS(out, PAIR(0x4a695444, 1), PAIR(40, 62), 0, 0, flags);
	ADD_WORDS(out, PAIR(0, 64), 2, 0, 0, 0x100, 0x20, 7);
	add_padded(out, "first");
	ADD_WORDS(out, PAIR(2, 24), 3, 0);
	ADD_WORDS(out, PAIR(1, 64), 4, 0, 0, 0x100, 0x200, 0x20, 7);
	ADD_WORDS(out, PAIR(1, 64), 5, 0, 0, 0x100, 0x300, 0x20, 8);
}

TEST(moved_code_keeps_its_name_and_a_cut_gives_only_whole_entries)
{
	const char *all = "100+20 first @2;200+20 first @4;";
	SCOPED(buf_free) struct buf dump = { 0 };

	add_dump(&dump, 0);
	assert_string_equal(read_dump(buf_str(&dump)), all);
	while (--dump.len >= 40)
		assert_true(str_starts(str_of(all), read_dump(buf_str(&dump))));
	assert_string_equal(read_dump(buf_str(&dump)), "no jitdump");
}

TEST(cpu_ticks_are_no_times)
{
	SCOPED(buf_free) struct buf dump = { 0 };

	add_dump(&dump, 1);
	assert_string_equal(read_dump(buf_str(&dump)), "100+20 first @0;200+20 first @0;");
}

RUN_TESTS(cmocka_unit_test(an_entry_is_told_once_and_half_a_line_waits),
	  cmocka_unit_test(a_reused_address_changes_name_at_its_estimated_time),
	  cmocka_unit_test(a_map_that_is_written_anew_is_read_anew),
	  cmocka_unit_test(an_overlong_line_costs_no_other_entry),
	  cmocka_unit_test(moved_code_keeps_its_name_and_a_cut_gives_only_whole_entries),
	  cmocka_unit_test(cpu_ticks_are_no_times))
