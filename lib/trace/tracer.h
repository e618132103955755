/* Tracepoint payloads to text and fields, by the formats that a stream carries. It needs no
 * tracefs. A format is compiled when its first payload comes. */
#pragma once
#include "trace/engine.h"

struct tracer;

/* With raw, neither print formats nor plugins are used. */
struct tracer *tracer_new(bool raw, trace_namer *namer, void *context);
/* Accepts NULL. */
void tracer_free(struct tracer *tracer);

/* Both copy their arguments. event is as the records spell it; long_size is 4 or 8. */
void tracer_add_format(struct tracer *tracer, struct str event, struct str system, struct str file,
		       int long_size);
void tracer_add_string(struct tracer *tracer, uint64_t address, struct str text);
/* The namer's answers have changed. */
void tracer_forget(struct tracer *tracer);

/* The values of the columns trace and args, with a TAB between them, valid until the next call.
 * The code of a failure is EINVAL for a payload that is not hexadecimal bytes, and ENOENT if the
 * event has no usable format; that one comes once, and then its values are empty. */
bool tracer_decode(struct tracer *tracer, struct str event, struct str payload, struct str *out,
		   struct err *err);
