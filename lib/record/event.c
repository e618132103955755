/* The lines of a samples stream that are about events, and about what they lack. */
#include "base/num.h"
#include "record/transcript.h"
#include "stream/escape.h"
#include "stream/meta.h"

static void begin_line(struct buf *out, const char *name, const char *key,
		       const struct transcript_event *event)
{
	meta_begin(out, name);
	if (event) {
		meta_add_key(out, key);
		buf_add(out, buf_str(&event->label));
	}
}

void transcript_event_open(struct transcript_event *event, const char *name, const char *unit,
			   const struct perf_event_attr *attr, struct buf *out)
{
	*event = (struct transcript_event){ .attr = attr };
	escape_text(&event->label, str_of(name));
	begin_line(out, "event", "name", event);
	if (unit)
		meta_add_text(out, "unit", str_of(unit));
	if (attr->sample_period)
		meta_add_u64(out, attr->freq ? "freq" : "period", attr->sample_period);
	meta_end(out);
}

static bool prints_symbols(struct str format)
{
	static const char *const conversions[] = { "%ps", "%pS", "%pf", "%pF", "%pB" };

	for (size_t i = 0; format.len && i < COUNT_OF(conversions); i++)
		if (memmem(format.ptr, format.len, conversions[i], strlen(conversions[i])))
			return true;
	return false;
}

void transcript_write_format(struct buf *out, struct transcript_event *event, struct str system,
			     unsigned long_size, struct str format)
{
	event->prints_symbols = prints_symbols(format);
	begin_line(out, "format", "event", event);
	meta_add_text(out, "system", system);
	meta_add_u64(out, "long_size", long_size);
	meta_add_text(out, "text", format);
	meta_end(out);
}

void transcript_write_strings(struct buf *out, struct str printk_formats)
{
	for (struct str line; str_split(&printk_formats, '\n', &line);) {
		uint64_t address;

		if (!num_parse_hex(str_word(&line), &address) || !address ||
		    !str_skip(&line, " : \"") || !str_ends(line, "\""))
			continue;
		line.len--;
		meta_begin(out, "string");
		meta_add_hex(out, "address", address);
		meta_add_text(out, "text", line);
		meta_end(out);
	}
}

void transcript_write_lost(struct buf *out, const struct transcript_event *event, uint64_t count,
			   const char *by)
{
	if (!count)
		return;
	begin_line(out, "lost", "event", event);
	meta_add_u64(out, event ? "samples" : "records", count);
	meta_add_text(out, "by", str_of(by));
	meta_end(out);
}

void transcript_write_gap(struct buf *out)
{
	meta_begin(out, "gap");
	meta_end(out);
}

void transcript_write_nameless(struct buf *out, const char *dso, const char *cause)
{
	meta_begin(out, "nameless");
	meta_add_text(out, "dso", str_of(dso));
	meta_add_text(out, "cause", str_of(cause));
	meta_end(out);
}

void transcript_write_throttles(struct buf *out, struct transcript_event *event)
{
	if (!event->throttles)
		return;
	begin_line(out, "throttle", "event", event);
	meta_add_u64(out, "count", event->throttles);
	meta_end(out);
	event->throttles = 0;
}

void transcript_event_close(struct transcript_event *event)
{
	buf_free(&event->label);
}
