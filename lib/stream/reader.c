#include "stream/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/num.h"
#include "base/packed.h"
#include "stream/meta.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void reader_open(struct reader *reader, int fd, const char *name)
{
	*reader = (struct reader){ .name = name, .lines.fd = fd };
}

void reader_close(struct reader *reader)
{
	lines_free(&reader->lines);
	columns_free(&reader->columns);
}

static bool could_become(struct str start, const char *whole)
{
	return start.len < strlen(whole) && memcmp(start.ptr, whole, start.len) == 0;
}

bool reader_sniff(struct reader *reader, bool *is_stream, struct err *err)
{
	for (;;) {
		struct str start = lines_unread(&reader->lines);

		if (reader->lines.at_eof || (!could_become(start, STREAM_MAGIC) &&
					     !could_become(start, BYTE_ORDER_MARK STREAM_MAGIC))) {
			str_skip(&start, BYTE_ORDER_MARK);
			*is_stream = str_starts(start, STREAM_MAGIC) ||
				     (start.len && could_become(start, STREAM_MAGIC));
			return true;
		}
		if (!lines_fill(&reader->lines, err))
			return fail(err, err->code, "%s: %s", reader->name, err->text);
	}
}

/* With a record, or with such metadata as a pattern happened to match. */
static bool starts_like_the_middle(struct str start)
{
	struct str first = { 0 };
	uint64_t time_ns;

	str_split(&start, '\t', &first);
	return start.ptr && (num_parse_seconds(first, &time_ns) ||
			     (str_starts(first, "#") && !memchr(first.ptr, ' ', first.len) &&
			      !memchr(first.ptr, '\n', first.len)));
}

const char *reader_name_report(struct str start)
{
	static const char *const titles[] = { "\n# Overhead  ", "\n# Children  " };

	if (str_starts(start, "\n Counts for "))
		return "this is pmu-count's report for people; add --records to its options";
	for (size_t i = 0; str_starts(start, "# ") && i < COUNT_OF(titles); i++)
		if (memmem(start.ptr, start.len, titles[i], strlen(titles[i])))
			return "this is a table for people; keep what histo writes, before fmt";
	return NULL;
}

static const char *what_it_is_instead(struct str start)
{
	if (!start.len)
		return "the input is empty";
	if (str_starts(start, "PERFILE2") || str_starts(start, "2ELIFREP"))
		return "this is a perf.data file; put pmu-import in front: pmu-import FILE | ...";
	if (packed_advice(start))
		return packed_advice(start);
	if (starts_like_the_middle(start))
		return "the # lines are missing; a filter must keep them, as in "
		       "awk -F'\\t' '/^#/ || $5 == \"gzip\"'";
	return reader_name_report(start)
		       ?: "not a record stream: it does not start with a " STREAM_MAGIC " line";
}

static bool check_start(struct reader *reader, struct err *err)
{
	bool is_stream;

	/* The first line may have been taken already; the bytes are still there. */
	reader->lines.next = 0;
	reader->lines.number = 0;
	if (!reader_sniff(reader, &is_stream, err))
		return false;
	if (!is_stream)
		return fail(err, EINVAL, "%s: %s", reader->name,
			    what_it_is_instead(lines_unread(&reader->lines)));
	reader->state = READER_CLOSED;
	return true;
}

static enum item failed_at(const struct reader *reader, uint64_t line_number, struct err *err)
{
	fail(err, err->code, "%s:%" PRIu64 ": %s", reader->name, line_number, err->text);
	return ITEM_FAILED;
}

static enum item failed_here(const struct reader *reader, struct err *err)
{
	return failed_at(reader, reader->lines.number, err);
}

static enum item malformed(const struct reader *reader, const char *trouble, struct err *err)
{
	fail(err, EINVAL, "%s", trouble);
	return failed_here(reader, err);
}

static enum item close_section(struct reader *reader, enum item how)
{
	reader->state = READER_CLOSED;
	reader->record_width = 0;
	return how;
}

/* A new section starts at start, in the current line, before the last one was closed. */
static enum item cut_before(struct reader *reader, const char *start)
{
	reader->lines.next = (size_t)(start - reader->lines.buf.data);
	reader->lines.number--;
	return close_section(reader, ITEM_CUT);
}

static enum item open_section(struct reader *reader, struct err *err)
{
	const struct fields *fields = &reader->fields;
	uint64_t version;

	if (reader->state != READER_CLOSED)
		return cut_before(reader, fields->line.ptr);
	if (fields->count < 3)
		return malformed(reader, STREAM_MAGIC " needs a version and a kind, after TABs",
				 err);
	if (!num_parse_u64(fields_get(fields, 1), &version) || version != STREAM_VERSION) {
		fail(err, EINVAL, "stream version %.*s is unknown; this release reads version %d",
		     STR_ARG(fields_get(fields, 1)), STREAM_VERSION);
		return failed_here(reader, err);
	}
	for (reader->kind = 0; reader->kind < STREAM_KINDS; reader->kind++) {
		if (str_is(fields_get(fields, 2), stream_kind_names[reader->kind])) {
			columns_free(&reader->columns);
			reader->state = READER_HEADER;
			return ITEM_SECTION;
		}
	}
	fail(err, EINVAL, "stream kind \"%.*s\" is unknown", STR_ARG(fields_get(fields, 2)));
	return failed_here(reader, err);
}

static enum item read_types(struct reader *reader, struct err *err)
{
	if (!str_is(meta_name(reader->fields.line), "types"))
		return malformed(reader, "#fields must be followed by #types", err);
	if (!columns_parse_types(&reader->columns, reader->fields.line, err))
		return failed_here(reader, err);
	reader->state = READER_BODY;
	reader->record_width = reader->columns.count;
	return ITEM_COLUMNS;
}

static enum item bad_record(struct reader *reader, struct err *err)
{
	struct str line = reader->fields.line;
	size_t count = reader->fields.count;

	if (reader->state == READER_CLOSED)
		return malformed(reader, "a record after the end of its section", err);
	if (reader->state == READER_HEADER)
		return malformed(reader, "a record before #fields", err);
	if (count > STREAM_MAX_COLUMNS)
		fail(err, E2BIG, "more than %d fields", STREAM_MAX_COLUMNS);
	else
		fail(err, EINVAL, "%zu TAB-separated field%s where #fields names %zu: %.*s", count,
		     count == 1 ? "" : "s", reader->columns.count, (int)MIN(line.len, 80),
		     line.ptr);
	return failed_here(reader, err);
}

/* Where `cat killed whole` has put a section's first line behind half a line. */
static const char *find_glued_section(const struct fields *fields)
{
	int count = (int)fields->count;
	uint64_t version;

	if (count < 3 || count > STREAM_MAX_COLUMNS)
		return NULL;
	struct str half = fields_get(fields, count - 3);

	if (!str_ends(half, STREAM_MAGIC) ||
	    !num_parse_u64(fields_get(fields, count - 2), &version))
		return NULL;
	return half.ptr + half.len - strlen(STREAM_MAGIC);
}

/* False for a line that makes no item. */
static bool classify(struct reader *reader, enum item *item, struct err *err)
{
	struct str line = reader->fields.line;

	if (!line.len)
		return false;
	str_skip(&line, BYTE_ORDER_MARK);
	struct str name = meta_name(line);
	const char *glued = find_glued_section(&reader->fields);

	if (str_is(name, &STREAM_MAGIC[1]) || str_starts(line, STREAM_MAGIC " ")) {
		*item = open_section(reader, err);
	} else if (glued) {
		*item = cut_before(reader, glued);
	} else if (reader->state == READER_TYPES) {
		*item = read_types(reader, err);
	} else if (!name.ptr) {
		*item = bad_record(reader, err);
	} else if (str_is(name, "error")) {
		*item = close_section(reader, ITEM_ERROR);
	} else if (!str_is(name, "end") && !str_is(name, "fields")) {
		*item = ITEM_META;
	} else if (str_is(name, "end") && reader->state != READER_CLOSED) {
		*item = close_section(reader, ITEM_END);
	} else if (reader->state != READER_HEADER) {
		*item = malformed(reader, "this line comes twice in one section, or after its end",
				  err);
	} else if (!columns_parse_fields(&reader->columns, line, err)) {
		*item = failed_here(reader, err);
	} else {
		reader->state = READER_TYPES;
		return false;
	}
	return true;
}

static enum item end_of_input(struct reader *reader, struct err *err)
{
	struct str half_line = lines_unread(&reader->lines);

	lines_skip(&reader->lines, half_line.len);
	if (reader->state != READER_CLOSED)
		return close_section(reader, ITEM_CUT);
	if (!str_trim(half_line).len)
		return ITEM_EOF;
	fail(err, EINVAL, "the input stops in the middle of this line");
	return failed_at(reader, reader->lines.number + 1, err);
}

enum item reader_step(struct reader *reader, bool took, struct err *err)
{
	struct lines *lines = &reader->lines;

	if (reader->state == READER_START) {
		if (!check_start(reader, err))
			return ITEM_FAILED;
		took = lines_take(lines, &reader->fields);
	}
	for (;; took = lines_take(lines, &reader->fields)) {
		enum item item;

		if (took) {
			if (reader_has_record(reader))
				return ITEM_RECORD;
			if (classify(reader, &item, err))
				return item;
			continue;
		}
		if (lines->at_eof)
			return end_of_input(reader, err);
		reader->said_drained = !reader->said_drained;
		if (reader->said_drained)
			return ITEM_DRAINED;
		if (!lines_fill(lines, err))
			return failed_at(reader, lines->number + 1, err);
	}
}
