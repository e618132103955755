/* The reader of record streams, with its lines and columns. */
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "stream/reader.h"
#include "unit.h"

#define HEADER "#pmupipe\t1\ttable\n#fields\ta\tb\n#types\tint\tfuture\n"

static const char whole[] = "\xef\xbb\xbf" HEADER "1\tx\r\n\n#note\ttext=n\n\t\n#end\n"
			    "#error\tstatus=3\n" HEADER "2\ty\n3" HEADER "#end\n";

/* A letter for each item, a record's fields after it, and a failure's text. */
static const char *items_of(int fd)
{
	static struct buf items;
	SCOPED(reader_close) struct reader reader;
	struct err err;

	items.len = 0;
	reader_open(&reader, fd, "f");
	for (enum item item; (item = reader_next(&reader, &err)) != ITEM_EOF;) {
		if (item == ITEM_FAILED) {
			buf_printf(&items, "!%s", err.text);
			break;
		}
		if (item != ITEM_DRAINED)
			buf_add_char(&items, "RMSCEXK"[item]);
		if (item == ITEM_RECORD)
			buf_printf(&items, "(%.*s,%.*s)", STR_ARG(fields_get(&reader.fields, 0)),
				   STR_ARG(fields_get(&reader.fields, 1)));
	}
	close(fd);
	return buf_text(&items);
}

static int file_of(struct str bytes)
{
	int fd = memfd_create("stream", 0);

	assert_true(file_write_all(fd, bytes));
	lseek(fd, 0, SEEK_SET);
	return fd;
}

TEST(items_do_not_depend_on_how_reads_fall)
{
	const char *expected = "SCR(1,x)MR(,)EXSCR(2,y)KSCE";
	uint64_t seed = 1;

	assert_string_equal(items_of(file_of(str_of(whole))), expected);
	for (size_t round = 0; round < 300; round++) {
		int ends[2];

		/* Each read gets one packet. */
		assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends), 0);
		for (size_t at = 0, size; whole[at]; at += size) {
			size = 1 + unit_random(&seed) % (3 + round % 40);
			size = MIN(size, strlen(whole + at));
			assert_int_equal(write(ends[1], whole + at, size), size);
		}
		close(ends[1]);
		assert_string_equal(items_of(ends[0]), expected);
	}
}

TEST(a_cut_at_any_byte_is_marked_and_gives_no_half_record)
{
	struct str stream = STR(HEADER "1\t234\n#note\ttext=n\n#end\tstatus=0\n");

	while (stream.len--) {
		const char *items = items_of(file_of(stream));

		assert_true(strstr(items, "!f") || str_ends(str_of(items), "K"));
		assert_true(!strstr(items, "R(") || strstr(items, "R(1,234)"));
	}
}

TEST(a_fault_is_named_with_its_line)
{
	static const char *const cases[][2] = {
		{ "", "f: the input is empty" },
		{ "\x28\xb5\x2f\xfd", "zstdcat" },
		{ "1.5\t0\n", "the # lines are missing" },
		{ "#pmupipe 1 table\n", "f:1: #pmupipe needs a version and a kind, after TABs" },
		{ "#pmupipe\t1\tpoem\n", "f:1: stream kind \"poem\"" },
		{ "#pmupipe\t1\ttable\n1\n", "f:2: a record before #fields" },
		{ "#pmupipe\t1\ttable\n#fields\n", "f:2: #fields names no column" },
		{ "#pmupipe\t1\ttable\n#fields\ta\t\n", "f:2: column 2 has no name" },
		{ "#pmupipe\t1\ttable\n#fields\ta\ta\n", "f:2: two columns are named \"a\"" },
		{ "#pmupipe\t1\ttable\n#fields\ta\n1\n", "f:3: #fields must be followed" },
		{ "#pmupipe\t1\ttable\n#fields\ta\n#types\n", "f:3: #types has 0 entries" },
		{ HEADER "1\t2\t3\n", "f:4: 3 TAB-separated fields where #fields names 2" },
		{ HEADER "#fields\tc\n", "f:4: this line comes twice" },
		{ HEADER "#end\n1\t2\n", "f:5: a record after the end" },
		{ HEADER "#end\n#pmu", "f:5: the input stops in the middle" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_contains(items_of(file_of(str_of(cases[i][0]))), cases[i][1]);
}

TEST(a_line_may_be_as_long_as_the_limit_and_no_longer)
{
	for (size_t excess = 0; excess <= 1; excess++) {
		SCOPED(buf_free) struct buf stream = { 0 };

		buf_add_text(&stream, HEADER "#");
		buf_add_repeated(&stream, 'x', STREAM_MAX_LINE - 1 + excess);
		buf_add_text(&stream, "\n#end\n");
		assert_string_equal(items_of(file_of(buf_str(&stream))),
				    excess ? "SC!f:4: a line is longer than 16 MiB" : "SCME");
	}
}

TEST(fields_are_found_at_any_width_and_alignment)
{
	SCOPED(buf_free) struct buf text = { 0 };
	uint64_t seed = 2, replay = seed;
	static struct fields fields;
	struct err err;

	for (size_t count = 1; count <= STREAM_MAX_COLUMNS; count += 31) {
		for (size_t i = 0; i < count; i++) {
			buf_add_repeated(&text, 'x', unit_random(&seed) % 5);
			buf_add_char(&text, i + 1 < count ? '\t' : '\n');
		}
	}
	AUTO_CLOSE int fd = file_of(buf_str(&text));
	SCOPED(lines_free) struct lines lines = { .fd = fd };

	assert_true(lines_fill(&lines, &err));
	for (size_t count = 1; count <= STREAM_MAX_COLUMNS; count += 31) {
		assert_true(lines_take(&lines, &fields));
		assert_int_equal(fields.count, count);
		for (int i = 0; i < (int)count; i++)
			assert_int_equal(fields_get(&fields, i).len, unit_random(&replay) % 5);
	}
	assert_false(lines_take(&lines, &fields));
}

TEST(a_type_from_a_later_release_is_text_and_is_passed_on)
{
	SCOPED(columns_free) struct columns columns = { 0 };
	SCOPED(buf_free) struct buf out = { 0 };
	struct err err;

	assert_true(columns_parse_fields(&columns, STR("#fields\ta\tb"), &err));
	assert_true(columns_parse_types(&columns, STR("#types\thex\tfuture"), &err));
	assert_int_equal(columns.items[columns_find(&columns, "a")].type, COLUMN_HEX);
	assert_int_equal(columns.items[columns_find(&columns, "b")].type, COLUMN_TEXT);
	assert_int_equal(columns_find(&columns, "c"), -1);
	columns_write(&columns, &out);
	assert_str(buf_str(&out), "#fields\ta\tb\n#types\thex\tfuture\n");
}

RUN_TESTS(cmocka_unit_test(items_do_not_depend_on_how_reads_fall),
	  cmocka_unit_test(a_cut_at_any_byte_is_marked_and_gives_no_half_record),
	  cmocka_unit_test(a_fault_is_named_with_its_line),
	  cmocka_unit_test(a_line_may_be_as_long_as_the_limit_and_no_longer),
	  cmocka_unit_test(fields_are_found_at_any_width_and_alignment),
	  cmocka_unit_test(a_type_from_a_later_release_is_text_and_is_passed_on))
