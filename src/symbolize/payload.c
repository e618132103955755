#include "payload.h"

#include <errno.h>

#include "common/stage.h"
#include "section.h"

static const char *name_function(void *context, uint64_t *address)
{
	struct section *section = context;
	struct place place = kernel_place(section, *address);
	struct buf *name = &section->payloads.name;

	if (place.lack)
		return NULL;
	*address -= place.symoff;
	name->len = 0;
	buf_add(name, spell_sym(&section->speller, &place));
	return buf_text(name);
}

struct tracer *payload_tracer(struct section *section)
{
	if (!section->payloads.tracer)
		section->payloads.tracer =
			tracer_new(section->options->raw_trace, name_function, section);
	return section->payloads.tracer;
}

struct str payload_decode(struct section *section)
{
	struct payloads *payloads = &section->payloads;
	const struct layout *layout = &section->layout;
	struct str payload = input_field(section->input, layout->payload), decoded = STR("\t");
	struct err err;

	if (!payload.len)
		return decoded;
	struct tracer *tracer = payload_tracer(section);

	if (payloads->kernel_clears != section->kernel.memo.clears)
		tracer_forget(tracer);
	payloads->kernel_clears = section->kernel.memo.clears;
	if (tracer_decode(tracer, input_field(section->input, layout->event), payload, &decoded,
			  &err))
		return decoded;
	if (err.code == EINVAL)
		input_bad_value(section->input, layout->payload);
	stage_warn_in(&section->output->buf, "%s", err.text);
	return decoded;
}

void payloads_clear(struct payloads *payloads)
{
	tracer_free(payloads->tracer);
	payloads->tracer = NULL;
}
