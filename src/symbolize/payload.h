/* The columns trace and args, from a section's #format and #string lines. */
#pragma once
#include "trace/tracer.h"

struct section;

struct payloads {
	struct tracer *tracer; /* once there is a need for it */
	uint64_t
		kernel_clears; /* of the kernel's memo, when the tracer's answers were last right */
	struct buf name;
};

struct tracer *payload_tracer(struct section *section);
/* Both values for the current record, with a TAB between them. Valid until the next call. */
struct str payload_decode(struct section *section);
void payloads_clear(struct payloads *payloads);
