#include "trace/tracer.h"

#include <errno.h>

#include "trace/tracepoint.h"

enum { MOST_KNOWN = 4096 };

struct format {
	enum { FORMAT_MISSING, FORMAT_GIVEN, FORMAT_COMPILED, FORMAT_REFUSED } state;
	char *system, *file;
	int long_size;
	struct tracepoint tracepoint;
	struct dict known; /* of struct str, by payload */
	uint64_t hits; /* since known was empty */
	bool never_repeats;
};

struct tracer {
	bool raw;
	struct dict formats;
	struct engine engine;
	bool remembers; /* something has been decoded since it last forgot */
	struct buf payload, decoded;
};

struct tracer *tracer_new(bool raw, trace_namer *namer, void *context)
{
	struct tracer *tracer = xmalloc(sizeof *tracer);

	*tracer = (struct tracer){ raw, DICT_OF(struct format) };
	engine_open(&tracer->engine, !raw, namer, context);
	return tracer;
}

static void clear_format(struct format *format)
{
	tracepoint_free(&format->tracepoint);
	dict_free(&format->known);
	free(format->system);
	free(format->file);
}

void tracer_free(struct tracer *tracer)
{
	if (!tracer)
		return;
	dict_each(struct format, format, &tracer->formats)
		clear_format(format);
	dict_free(&tracer->formats);
	engine_close(&tracer->engine);
	buf_free(&tracer->payload);
	buf_free(&tracer->decoded);
	free(tracer);
}

void tracer_add_format(struct tracer *tracer, struct str event, struct str system, struct str file,
		       int long_size)
{
	struct format *format = dict_put(&tracer->formats, event, NULL);

	clear_format(format);
	*format = (struct format){ FORMAT_GIVEN, str_dup(system), str_dup(file), long_size,
				   .known = DICT_OF(struct str) };
}

void tracer_add_string(struct tracer *tracer, uint64_t address, struct str text)
{
	engine_add_string(&tracer->engine, address, text);
	tracer_forget(tracer);
}

void tracer_forget(struct tracer *tracer)
{
	if (!tracer->remembers)
		return;
	tracer->remembers = false;
	dict_each(struct format, format, &tracer->formats) {
		tracepoint_forget(&format->tracepoint);
		dict_free(&format->known);
	}
}

static bool compile(struct tracer *tracer, struct format *format, struct str event, struct err *err)
{
	bool was_given = format->state == FORMAT_GIVEN;

	format->state = FORMAT_REFUSED;
	if (!was_given)
		return fail(
			err, ENOENT,
			"the stream has no #format line for %.*s, so its payloads are not decoded",
			STR_ARG(event));
	if (!tracepoint_compile(&format->tracepoint, &tracer->engine, format->system,
				str_of(format->file), format->long_size, tracer->raw))
		return fail(
			err, ENOENT,
			"the fields in the format of %.*s cannot be read, so its payloads are not decoded",
			STR_ARG(event));
	format->state = FORMAT_COMPILED;
	return true;
}

/* A payload with a time or a pointer in it never comes again, and to keep it would only cost. */
static void remember(struct format *format, struct str payload, struct str decoded)
{
	if (format->known.values.count == MOST_KNOWN) {
		format->never_repeats =
			format->hits < MOST_KNOWN / 4 && !format->tracepoint.event->handler;
		format->hits = 0;
		dict_free(&format->known);
	}
	if (!format->never_repeats)
		*(struct str *)dict_put(&format->known, payload, NULL) =
			arena_copy(&format->known.arena, decoded);
}

bool tracer_decode(struct tracer *tracer, struct str event, struct str payload, struct str *out,
		   struct err *err)
{
	struct format *format = dict_put(&tracer->formats, event, NULL);
	const struct str *known = dict_find(&format->known, payload);

	*out = known ? *known : STR("\t");
	format->hits += known != NULL;
	if (known || format->state == FORMAT_REFUSED)
		return true;
	if (format->state != FORMAT_COMPILED && !compile(tracer, format, event, err))
		return false;
	tracer->payload.len = tracer->decoded.len = 0;
	if (payload.len / 2 > ENGINE_MAX_PAYLOAD || !field_unhex(payload, &tracer->payload))
		return fail(err, EINVAL, "a payload is at most %d hexadecimal bytes",
			    ENGINE_MAX_PAYLOAD);
	tracepoint_print(&format->tracepoint, &tracer->engine, buf_str(&tracer->payload),
			 &tracer->decoded);
	*out = buf_str(&tracer->decoded);
	tracer->remembers = true;
	remember(format, payload, *out);
	return true;
}
