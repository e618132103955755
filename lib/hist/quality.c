#include "hist/quality.h"

#include <sys/param.h>

#include "base/num.h"
#include "stream/meta.h"

/* Of notes, and of unknown lines: memory must not follow the length of the input. */
enum { MOST_LINES = 1000, NO_WHOLE = -1 };

static const struct counter_kind {
	const char *name, *figure;
	const char *before, *after; /* the keys that tell lines apart, around the figure */
	int whole;
} counter_kinds[] = {
	{ "lost", "samples", "event", "by", NO_WHOLE },
	{ "lost", "records", "event", "by", NO_WHOLE },
	{ "throttle", "count", "event", NULL, NO_WHOLE },
	{ "unnamed", "samples", "dso", "cause", QUALITY_UNNAMED },
	{ "truncated", "stacks", NULL, "cause", QUALITY_TRUNCATED },
};

struct counter {
	const struct counter_kind *kind;
	uint64_t sum;
};

/* Lines about processes, names and machines, and those about the rows of an earlier result. */
static const char *const dropped[] = {
	"mmap",	   "sym",      "fork",	  "exit",  "exec",	"kmap", "kernel",
	"pending", "nameless", "cpu",	  "call",  "chain",	"row",	"total",
	"comm",	   "keys",     "view",	  "limit", "callgraph", "diff", "format",
	"string",  "trace",    "refresh", "gap",   "forget",
};

void quality_init(struct quality *quality)
{
	*quality = (struct quality){ .counters = DICT_OF(struct counter) };
}

void quality_free(struct quality *quality)
{
	dict_free(&quality->hosts);
	dict_free(&quality->notes);
	dict_free(&quality->others);
	dict_free(&quality->counters);
	buf_free(&quality->run);
	buf_free(&quality->stopped);
}

static void copy_pair(struct buf *out, struct str line, const char *key)
{
	struct str value = key ? meta_get(line, key) : (struct str){ 0 };

	if (!value.ptr)
		return;
	meta_add_key(out, key);
	buf_add(out, value);
}

static bool count_line(struct quality *quality, const struct counter_kind *kind, struct str line)
{
	SCOPED(buf_free) struct buf identity = { 0 };
	uint64_t figure, whole;

	if (!meta_get_u64(line, kind->figure, &figure))
		return false;
	buf_printf(&identity, "%s %s", kind->name, kind->figure);
	copy_pair(&identity, line, kind->before);
	copy_pair(&identity, line, kind->after);
	struct counter *counter = dict_put(&quality->counters, buf_str(&identity), NULL);

	counter->kind = kind;
	num_add_saturating(&counter->sum, figure);
	if (kind->whole != NO_WHOLE && meta_get_u64(line, "of", &whole))
		quality->section_wholes[kind->whole] =
			MAX(quality->section_wholes[kind->whole], whole);
	return true;
}

void quality_note(struct quality *quality, const char *text)
{
	SCOPED(buf_free) struct buf line = { 0 };

	meta_write_note(&line, text);
	dict_put(&quality->notes, (struct str){ line.data, line.len - 1 }, NULL);
}

static void keep_line(struct quality *quality, struct dict *lines, struct str line)
{
	if (lines->values.count < MOST_LINES)
		dict_put(lines, line, NULL);
	else if (!dict_find(lines, line))
		quality_note(quality, "the input has more notes and comments than are passed on");
}

void quality_take(struct quality *quality, struct str line)
{
	struct str name = meta_name(line);

	for (size_t i = 0; i < COUNT_OF(dropped); i++)
		if (str_is(name, dropped[i]))
			return;
	for (size_t i = 0; i < COUNT_OF(counter_kinds); i++)
		if (str_is(name, counter_kinds[i].name) &&
		    count_line(quality, &counter_kinds[i], line))
			return;
	if (str_is(name, "host")) {
		dict_put(&quality->hosts, line, NULL);
	} else if (str_is(name, "run")) {
		quality->run.len = 0;
		buf_add(&quality->run, line);
	} else {
		keep_line(quality, str_is(name, "note") ? &quality->notes : &quality->others, line);
	}
}

void quality_close_section(struct quality *quality, struct str end, uint64_t samples)
{
	uint64_t duration_ns, status;

	quality->sections++;
	/* A section with nothing to confess still adds to what the others' figures are a part of.
	 */
	for (int i = 0; i < QUALITY_WHOLES; i++) {
		num_add_saturating(&quality->wholes[i], quality->section_wholes[i] ?: samples);
		quality->section_wholes[i] = 0;
	}
	if (num_parse_seconds(meta_get(end, "duration"), &duration_ns)) {
		num_add_saturating(&quality->duration_ns, duration_ns);
		quality->has_duration = true;
	}
	if (meta_get_u64(end, "status", &status)) {
		quality->status = quality->status ?: status;
		quality->has_status = true;
	}
	meta_get_u64(end, "runs", &quality->runs);
	if (!quality->stopped.len)
		buf_add(&quality->stopped, meta_get(end, "stopped"));
}

uint64_t quality_sum(const struct quality *quality, const char *name, const char *figure)
{
	uint64_t sum = 0;

	dict_each(struct counter, counter, &quality->counters)
		if (strcmp(counter->kind->name, name) == 0 &&
		    strcmp(counter->kind->figure, figure) == 0)
			num_add_saturating(&sum, counter->sum);
	return sum;
}

static void write_lines(const struct dict *lines, struct buf *out)
{
	dict_each(char, line, lines) {
		buf_add(out, dict_key(lines, line));
		meta_end(out);
	}
}

void quality_write_origin(const struct quality *quality, struct buf *out)
{
	write_lines(&quality->hosts, out);
	if (quality->sections <= 1 && quality->run.len) {
		buf_add(out, buf_str(&quality->run));
		meta_end(out);
	}
}

void quality_write_findings(const struct quality *quality, struct buf *out)
{
	write_lines(&quality->notes, out);
	dict_each(struct counter, counter, &quality->counters) {
		const struct counter_kind *kind = counter->kind;
		struct str identity = dict_key(&quality->counters, counter);

		meta_begin(out, kind->name);
		copy_pair(out, identity, kind->before);
		meta_add_u64(out, kind->figure, counter->sum);
		if (kind->whole != NO_WHOLE) {
			uint64_t whole = quality->wholes[kind->whole];

			num_add_saturating(&whole, quality->section_wholes[kind->whole]);
			meta_add_u64(out, "of", whole);
		}
		copy_pair(out, identity, kind->after);
		meta_end(out);
	}
	write_lines(&quality->others, out);
}

void quality_write_end(const struct quality *quality, struct buf *out)
{
	meta_begin(out, "end");
	if (quality->has_duration)
		meta_add_seconds(out, "duration", quality->duration_ns);
	if (quality->has_status)
		meta_add_u64(out, "status", quality->status);
	if (quality->stopped.len) {
		meta_add_key(out, "stopped");
		buf_add(out, buf_str(&quality->stopped));
	}
	meta_end(out);
}
