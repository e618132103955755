/* The columns of a sample that exist only when they are asked for, but for stack. */
#pragma once
#include "record/processes.h"
#include "record/transcript.h"
#include "stream/columns.h"

struct extra_values {
	const struct record_sample *sample;
	unsigned present; /* the transcript_column flags that this sample has values for */
	const struct thread *thread;
	struct str cgroup;
	const char *state;
};

/* wanted is a set of transcript_column flags. */
void extras_add_columns(struct columns *columns, unsigned wanted);
/* Each field with the TAB before it. */
void extras_write(struct buf *out, unsigned wanted, const struct extra_values *values);
