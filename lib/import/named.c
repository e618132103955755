#include "import/named.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/packed.h"
#include "import/format.h"
#include "stream/escape.h"
#include "stream/meta.h"
#include "stream/samples.h"

void named_fail(struct named *named, const char *cause)
{
	named->failed = true;
	err_fill(&named->err, EINVAL, "%s:%" PRIu64 ": %s", named->import->name,
		 named->lines.number, cause);
}

static bool take_line(struct named *named, struct str *line)
{
	struct lines *lines = &named->lines;

	lines->fd = named->import->fd;
	while (!lines_take(lines, &named->fields)) {
		if (lines->at_eof) {
			/* Editors leave out the last newline. */
			*line = lines_unread(lines);
			lines_skip(lines, line->len);
			lines->number += line->len > 0;
			return line->len;
		}
		if (!writer_flush(named->import->output))
			return false;
		if (!lines_fill(lines, &named->err)) {
			named->failed = true;
			return fail(&named->err, named->err.code, "%s: %s", named->import->name,
				    named->err.text);
		}
	}
	*line = named->fields.line;
	return true;
}

bool named_next_line(struct named *named, struct str *line)
{
	if (named->failed || !take_line(named, line))
		return false;
	if (named->lines.number > 1)
		return true;
	str_skip(line, "\xef\xbb\xbf");
	if (str_starts(*line, FORMAT_MAGIC))
		named_fail(named, "this is a perf.data file; leave out --from");
	else if (str_starts(*line, STREAM_MAGIC))
		named_fail(named, "this is a record stream already");
	else if (packed_advice(*line))
		named_fail(named, packed_advice(*line));
	else if (memchr(line->ptr, '\0', line->len))
		named_fail(named, "this is not text");
	return !named->failed;
}

static void end_section(struct named *named)
{
	struct buf *out = &named->import->output->buf;

	meta_begin(out, "end");
	if (named->has_time)
		meta_add_seconds(out, "duration", named->last_ns - named->first_ns);
	meta_end(out);
	named->has_time = false;
	dict_free(&named->events);
}

void named_begin(struct named *named, bool has_stacks)
{
	struct buf *out = &named->import->output->buf;

	has_stacks &= named->import->max_frames > 0;
	if (named->in_section && (named->has_stacks || !has_stacks))
		return;
	SCOPED(columns_free) struct columns columns = { 0 };

	if (named->in_section)
		end_section(named);
	named->in_section = true;
	named->has_stacks = has_stacks;
	samples_add_columns(&columns);
	columns_add(&columns, "dso", COLUMN_TEXT);
	columns_add(&columns, "sym", COLUMN_TEXT);
	columns_add(&columns, "symoff", COLUMN_HEX);
	if (has_stacks)
		columns_add(&columns, "stack", COLUMN_TEXT);
	meta_write_section(out, STREAM_SAMPLES);
	columns_write(&columns, out);
}

static void declare_event(struct named *named, const struct named_sample *sample, struct buf *out)
{
	bool is_new;

	dict_put(&named->events, sample->event, &is_new);
	if (!is_new)
		return;
	meta_begin(out, "event");
	meta_add_text(out, "name", sample->event);
	if (sample->unit)
		meta_add_text(out, "unit", str_of(sample->unit));
	meta_end(out);
}

static void add_time(struct named *named, uint64_t time_ns, struct buf *out)
{
	named->first_ns = named->has_time ? MIN(named->first_ns, time_ns) : time_ns;
	named->last_ns = named->has_time ? MAX(named->last_ns, time_ns) : time_ns;
	named->has_time = true;
	buf_add_seconds(out, time_ns);
}

static void add_field(struct buf *out, struct str text)
{
	buf_add_char(out, '\t');
	escape_text(out, text);
}

/* The sampled function is the real one, around any that are inlined. */
static void add_place(const struct named_sample *sample, struct buf *out)
{
	static const struct named_frame unknown = { { { STREAM_UNKNOWN, sizeof STREAM_UNKNOWN - 1 },
						      { STREAM_UNKNOWN,
							sizeof STREAM_UNKNOWN - 1 } } };
	const struct named_frame *real = sample->frames.count ? sample->frames.items : &unknown;

	for (size_t i = 1; i < sample->frames.count && real->frame.flags & FRAME_INLINED; i++)
		real++;
	const char *mode = real->frame.flags & FRAME_KERNEL ? "k" : "u";

	add_field(out, str_of(sample->mode ?: real == &unknown ? "" : mode));
	buf_add_char(out, '\t');
	if (real->has_address)
		buf_add_hex(out, real->address);
	add_field(out, real->frame.dso);
	add_field(out, real->frame.sym);
	add_field(out, real->offset);
}

static void add_stack(const struct named_sample *sample, size_t limit, struct buf *out)
{
	bool truncated = sample->truncated || sample->frames.count > limit;

	buf_add_char(out, '\t');
	if (truncated)
		buf_add(out, STR(STREAM_TRUNCATED));
	for (size_t count = MIN(sample->frames.count, limit), i = count; i--;) {
		if (truncated || i + 1 < count)
			buf_add_char(out, ';');
		frame_write(out, &sample->frames.items[i].frame);
	}
}

void named_write(struct named *named, const struct named_sample *sample)
{
	struct buf *out = &named->import->output->buf;

	named_begin(named, sample->has_stack);
	declare_event(named, sample, out);
	size_t start = out->len;

	if (sample->has_time)
		add_time(named, sample->time_ns, out);
	add_field(out, sample->cpu);
	add_field(out, sample->pid);
	add_field(out, sample->tid);
	add_field(out, sample->comm);
	add_field(out, sample->event);
	buf_add_char(out, '\t');
	buf_add_u64(out, sample->period);
	add_place(sample, out);
	if (named->has_stacks)
		add_stack(sample, named->import->max_frames, out);
	if (out->len - start < STREAM_MAX_LINE) {
		writer_end_line(named->import->output);
		return;
	}
	out->len = start;
	named_fail(named, "the sample would be longer than a stream's limit of 16 MiB a line");
}

bool named_finish(struct named *named, struct err *err)
{
	if (!named->failed && !named->in_section) {
		named->failed = true;
		err_fill(&named->err, EINVAL, "%s holds no samples", named->import->name);
	}
	if (named->failed)
		*err = named->err;
	else
		end_section(named);
	lines_free(&named->lines);
	dict_free(&named->events);
	return !named->failed;
}
