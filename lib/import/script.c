/* The text of perf script. A sample is a heading, "comm pid/tid [cpu] time: period event:", of
 * which any part may be missing, and then its place on the same line or its frames on the next
 * ones. */
#include <ctype.h>

#include "base/num.h"
#include "event/generic.h"
#include "import/named.h"
#include "import/oldkernel.h"
#include "stream/meta.h"

/* The lowest address that is the kernel's on every 64-bit machine. */
#define KERNEL_START UINT64_C(0xffff000000000000)

struct script {
	struct named named;
	struct named_sample sample;
	bool in_sample;
	struct arena text; /* of the sample, whose lines do not last */
};

static bool is_integer(struct str word)
{
	int64_t number;

	return num_parse_i64(word, &number);
}

static struct str without_last(struct str text, size_t count)
{
	return (struct str){ text.ptr, text.len - count };
}

/* Moves the last word of *rest to the result. */
static struct str last_word(struct str *rest)
{
	const char *end = rest->ptr + rest->len, *start = end;

	while (start > rest->ptr && !isblank((unsigned char)start[-1]))
		start--;
	*rest = str_trim(str_between(rest->ptr, start));
	return str_between(start, end);
}

static bool parse_time(struct str word, uint64_t *time_ns)
{
	return str_ends(word, ":") && memchr(word.ptr, '.', word.len) &&
	       num_parse_seconds(without_last(word, 1), time_ns);
}

/* "comm pid/tid [cpu]", from its end, since a comm may hold anything. */
static void parse_task(struct named_sample *sample, struct str text)
{
	struct str before = text = str_trim(text), word = last_word(&before), first = { 0 };

	if (str_ends(word, "]") && str_skip(&word, "[") && is_integer(without_last(word, 1))) {
		for (sample->cpu = without_last(word, 1); sample->cpu.len > 1;)
			if (!str_skip(&sample->cpu, "0"))
				break;
		text = before;
		word = last_word(&before);
	}
	str_split(&word, '/', &first);
	if (is_integer(first) && (!word.ptr || is_integer(word))) {
		sample->pid = word.ptr ? first : word;
		sample->tid = word.ptr ? word : first;
		text = before;
	}
	sample->comm = text;
}

static void set_event(struct named_sample *sample, struct str event, bool has_period)
{
	struct str base = event;

	sample->event = event;
	str_split(&event, ':', &base);
	const struct generic_event *generic = has_period ? generic_find(base) : NULL;

	sample->unit = generic ? generic->unit : NULL;
}

/* Takes the heading from *line. With no time in it, the event's name shows where it ends. */
static bool parse_heading(struct named_sample *sample, struct str *line)
{
	struct str rest = *line, word;

	do
		word = str_word(&rest);
	while (word.len && !parse_time(word, &sample->time_ns));
	sample->has_time = word.len;
	if (!sample->has_time) {
		for (rest = *line; (word = str_word(&rest)).len && !str_ends(word, ":");)
			;
		if (!word.len)
			return false;
		rest = str_between(word.ptr, line->ptr + line->len);
	}
	struct str task = str_trim(str_between(line->ptr, word.ptr)), ahead = rest;
	bool has_period = false;

	if (!sample->has_time) {
		/* Of two numbers, the second is the period. */
		struct str before = task, last = last_word(&before);

		parse_task(sample, before);
		has_period = (sample->tid.len || sample->cpu.len) &&
			     num_parse_u64(last, &sample->period);
		task = has_period ? before : task;
		sample->cpu = sample->pid = sample->tid = (struct str){ 0 };
	}
	parse_task(sample, task);
	word = str_word(&ahead);
	struct str after_period = ahead, next = str_word(&ahead);

	/* A number before a symbol is an address. */
	if (is_integer(word) &&
	    (!next.len || str_ends(next, ":") || num_parse_hex(next, &(uint64_t){ 0 }))) {
		has_period = num_parse_u64(word, &sample->period);
		rest = after_period;
	}
	ahead = rest;
	word = str_word(&ahead);
	bool has_event = word.len > 1 && str_ends(word, ":");

	set_event(sample, has_event ? without_last(word, 1) : STR(STREAM_UNKNOWN), has_period);
	*line = str_trim(has_event ? ahead : rest);
	return sample->has_time || sample->tid.len;
}

/* Takes the part in parentheses from the end of *text; absent if there is none. */
static struct str take_path(struct str *text)
{
	size_t depth = 0;

	if (!str_ends(*text, ")"))
		return (struct str){ 0 };
	for (size_t at = text->len; at--;) {
		depth += (size_t)((text->ptr[at] == ')') - (text->ptr[at] == '('));
		if (depth)
			continue;
		if (at && text->ptr[at - 1] != ' ')
			break;
		struct str path = str_between(text->ptr + at + 1, text->ptr + text->len - 1);

		*text = str_trim((struct str){ text->ptr, at });
		return path;
	}
	return (struct str){ 0 };
}

static struct str take_offset(struct str *name)
{
	const char *plus = name->len ? memrchr(name->ptr, '+', name->len) : NULL;
	struct str offset = plus ? str_between(plus + 1, name->ptr + name->len) : STR("");
	uint64_t number;

	if (!str_starts(offset, "0x") || !num_parse_hex(offset, &number))
		return (struct str){ 0 };
	*name = str_between(name->ptr, plus);
	return offset;
}

static void set_dso(struct script *script, struct named_frame *named, struct str path)
{
	struct frame *frame = &named->frame;

	if (str_ends(path, " (deleted)"))
		path.len -= strlen(" (deleted)");
	struct str base = str_basename(path);

	frame->dso = base.len ? base : STR(STREAM_UNKNOWN);
	if (str_is(path, "inlined")) {
		frame->flags = FRAME_INLINED;
		frame->dso = STR(STREAM_UNKNOWN);
	} else if ((str_starts(base, "perf-") && str_ends(base, ".map")) ||
		   (str_starts(base, "jitted-") && str_ends(base, ".so"))) {
		frame->flags = FRAME_JIT;
		frame->dso = STR("[jit]");
	} else if (str_starts(path, "[kernel.") || str_starts(base, "vmlinu")) {
		frame->flags = FRAME_KERNEL;
		frame->dso = STR(STREAM_KERNEL_DSO);
	} else if (named->address >= KERNEL_START && !str_is(frame->dso, STREAM_UNKNOWN)) {
		frame->flags = FRAME_KERNEL;
		frame->dso = oldkernel_module_name(&script->text, path);
	}
}

/* Java's agents write a method and those inlined into it as one name, "outer->inner". */
static void add_frame(struct named_sample *sample, struct named_frame real)
{
	struct str *name = &real.frame.sym;

	for (size_t at = real.frame.flags & FRAME_JIT ? name->len : 0; at-- > 1;) {
		struct str outer = { name->ptr, at },
			   inner = str_between(name->ptr + at, name->ptr + name->len);

		if (!str_skip(&inner, "->") || !inner.len || str_ends(outer, "operator"))
			continue;
		array_push(&sample->frames,
			   (struct named_frame){
				   { real.frame.dso, inner, .flags = FRAME_JIT | FRAME_INLINED },
				   .address = real.address });
		*name = outer;
	}
	array_push(&sample->frames, real);
}

/* "address symbol+offset (path)", of which the address may stand alone. */
static bool parse_frame(struct script *script, struct str text)
{
	struct named_frame named = { .has_address = true };

	if (!num_parse_hex(str_word(&text), &named.address))
		return false;
	text = arena_copy(&script->text, str_trim(text));
	set_dso(script, &named, take_path(&text));
	named.offset = take_offset(&text);
	named.frame.sym = text.len ? text : STR(STREAM_UNKNOWN);
	add_frame(&script->sample, named);
	return true;
}

/* A tracepoint's text, or a data address, may stand between the heading and the place. perf pads
 * an address to 16 digits. */
static void parse_place(struct script *script, struct str text)
{
	struct str before = text, place = { 0 };
	bool has_path = take_path(&before).len;
	uint64_t address;

	for (struct str rest = before, word; (word = str_word(&rest)).len;) {
		bool is_padded = word.len == 16 || (word.ptr > text.ptr + 1 && word.ptr[-2] == ' ');
		bool is_first = word.ptr == text.ptr;

		if ((is_first || (has_path && is_padded && rest.len)) &&
		    num_parse_hex(word, &address))
			place = str_between(word.ptr, text.ptr + text.len);
	}
	if (place.len)
		parse_frame(script, place);
}

/* perf names no file for an inlined frame, and may mark the real function as one too. */
static void settle_inlined(struct named_sample *sample)
{
	struct named_frame *frames = sample->frames.items;

	for (size_t i = sample->frames.count; i--;) {
		if (frames[i].frame.flags != FRAME_INLINED)
			continue;
		if (i + 1 < sample->frames.count && frames[i + 1].address == frames[i].address) {
			frames[i].frame.dso = frames[i + 1].frame.dso;
			frames[i].frame.flags |= frames[i + 1].frame.flags;
		} else {
			frames[i].frame.flags = 0;
		}
	}
}

static void end_sample(struct script *script)
{
	struct named_sample *sample = &script->sample;

	if (!script->in_sample)
		return;
	settle_inlined(sample);
	if (sample->frames.count && str_starts(sample->frames.items->frame.dso, "[guest"))
		sample->mode = "gk";
	else if (sample->frames.count && sample->frames.items->address >= KERNEL_START)
		sample->mode = "k";
	named_write(&script->named, sample);
	script->in_sample = false;
	sample->frames.count = 0;
	arena_free(&script->text);
}

/* What --show-lost-events and its kin add. */
static void take_other_record(struct script *script, struct str text)
{
	struct buf *out = &script->named.import->output->buf;
	uint64_t count;

	if (!str_skip(&text, "PERF_RECORD_LOST lost ") || !num_parse_u64(str_trim(text), &count))
		return;
	named_begin(&script->named, false);
	meta_begin(out, "lost");
	meta_add_u64(out, "samples", count);
	meta_add_text(out, "by", STR("ring"));
	meta_end(out);
}

static bool take_heading(struct script *script, struct str line)
{
	struct named_sample heading = { .period = 1 };
	struct str rest = line;

	if (!parse_heading(&heading, &rest) || (str_starts(line, "#") && !heading.has_time))
		return false;
	end_sample(script);
	if (str_starts(rest, "PERF_RECORD_") || str_starts(heading.event, "PERF_RECORD_")) {
		take_other_record(script, rest);
		return true;
	}
	struct str *const texts[] = { &heading.cpu, &heading.pid, &heading.tid, &heading.comm,
				      &heading.event };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = arena_copy(&script->text, *texts[i]);
	heading.frames = script->sample.frames;
	script->sample = heading;
	script->in_sample = true;
	parse_place(script, rest);
	return true;
}

static bool take_frame(struct script *script, struct str line)
{
	struct named_sample *sample = &script->sample;
	size_t guessed = sample->has_stack ? 0 : sample->frames.count;

	if (!script->in_sample || !parse_frame(script, line))
		return false;
	/* With frames below it, a heading has no place: that was a tracepoint's text. */
	sample->frames.count -= guessed;
	if (guessed)
		memmove(sample->frames.items, sample->frames.items + guessed,
			sample->frames.count * sizeof *sample->frames.items);
	sample->has_stack = true;
	return true;
}

static void take_line(struct script *script, struct str line)
{
	bool is_indented = str_starts(line, "\t") || str_starts(line, " ");

	if (!str_trim(line).len) {
		end_sample(script);
		return;
	}
	/* A heading is padded with spaces, and so is a frame that has been through a clipboard. */
	if ((*line.ptr == '\t' && take_frame(script, line)) || take_heading(script, line) ||
	    (is_indented && take_frame(script, line)))
		return;
	/* Comments; and the source lines that -F +srcline puts under frames. */
	if (str_starts(line, "#") || str_starts(line, "PERF_RECORD_") ||
	    (is_indented && script->in_sample))
		return;
	named_fail(
		&script->named,
		"expected a sample of perf script, as in \"gzip 812 4021.000250: 250000 cycles:\"");
}

bool import_script(const struct import *import, struct err *err)
{
	struct script script = { { import } };

	for (struct str line; named_next_line(&script.named, &line);)
		take_line(&script, line);
	end_sample(&script);
	array_free(&script.sample.frames);
	arena_free(&script.text);
	return named_finish(&script.named, err);
}
