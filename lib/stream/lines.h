/* Lines out of a descriptor, as slices of one buffer, split at TABs in the same pass.
 * A slice lives until the next lines_fill, and has SCAN_WIDTH readable bytes after it. */
#pragma once
#include "base/buf.h"
#include "base/scan.h"
#include "stream/format.h"

struct lines {
	int fd; /* borrowed; set it in a zeroed struct */
	bool at_eof;
	uint64_t number; /* of the line last taken, from 1 */
	struct buf buf;
	size_t next, whole; /* the whole lines not yet taken lie between these offsets */
};

/* Field i lies between the bytes at cuts[i] and cuts[i + 1]. */
struct fields {
	struct str line; /* without its LF or CRLF */
	size_t count; /* may exceed STREAM_MAX_COLUMNS; then only that many cuts are right */
	int32_t cuts[STREAM_MAX_COLUMNS + SCAN_WIDTH + 2];
};

/* Reads once, blocking. Sets at_eof at the end; fails on a line past the stream's limit. */
bool lines_fill(struct lines *lines, struct err *err);
void lines_free(struct lines *lines);

/* All bytes read and not yet taken. At the end of input, they are a line that was never ended. */
static inline struct str lines_unread(const struct lines *lines)
{
	return (struct str){ buf_str(&lines->buf).ptr + lines->next, lines->buf.len - lines->next };
}

/* Takes count of those bytes, for readers of something other than lines. */
void lines_skip(struct lines *lines, size_t count);

/* False when no whole line is left, and lines_fill is due. */
static inline bool lines_take(struct lines *lines, struct fields *fields)
{
	if (lines->next >= lines->whole)
		return false;
	const char *line = lines->buf.data + lines->next;
	size_t count = 1;
	int32_t at = 0;
	uint64_t newlines;

	for (;; at += SCAN_WIDTH) {
		newlines = scan_block(line + at, '\n');
		uint64_t tabs = scan_block(line + at, '\t') & (newlines ^ (newlines - 1));

		bool any_tabs = tabs;

		if (count > STREAM_MAX_COLUMNS)
			tabs = 0;
		for (; tabs; tabs &= tabs - 1)
			fields->cuts[count++] = at + __builtin_ctzll(tabs);
		if (newlines)
			break;
		/* A long field, such as a stack. */
		while (!any_tabs && scan_all_above(line + at + SCAN_WIDTH, '\n'))
			at += SCAN_WIDTH;
	}
	at += __builtin_ctzll(newlines);
	lines->next += (size_t)at + 1;
	lines->number++;
	if (at && line[at - 1] == '\r')
		at--;
	fields->cuts[0] = -1;
	fields->cuts[count] = at;
	fields->count = count;
	fields->line = (struct str){ line, (size_t)at };
	return true;
}

/* Fields first to last, with the TABs between them. */
static inline struct str fields_span(const struct fields *fields, int first, int last)
{
	return str_between(fields->line.ptr + fields->cuts[first] + 1,
			   fields->line.ptr + fields->cuts[last + 1]);
}

static inline struct str fields_get(const struct fields *fields, int index)
{
	return fields_span(fields, index, index);
}
