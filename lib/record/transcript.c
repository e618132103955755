#include "record/transcript.h"

#include "base/clock.h"
#include "record/extras.h"
#include "record/scribe.h"
#include "stream/samples.h"

#define FILE_CHECK_NS (25 * NS_PER_MS)

static void write_columns(const struct transcript *transcript)
{
	SCOPED(columns_free) struct columns columns = { 0 };

	samples_add_columns(&columns);
	if (transcript->setup.stacks)
		columns_add(&columns, "stack", COLUMN_TEXT);
	extras_add_columns(&columns, transcript->setup.columns);
	columns_write(&columns, transcript->out);
}

struct transcript *transcript_open(const struct transcript_setup *setup, struct buf *out)
{
	struct transcript *transcript = xcalloc(1, sizeof *transcript);

	transcript->setup = *setup;
	transcript->out = out;
	transcript->stack.frames = transcript->frames;
	transcript->processes = (struct processes){ scribe_end_process, transcript };
	transcript->files = (struct files){ &transcript->setup, &transcript->processes, out };
	transcript->kernel = (struct kernel_names){ &transcript->setup, out };
	if (setup->source == TRANSCRIPT_LIVE && setup->load_kallsyms)
		kernel_names_start_live(&transcript->kernel);
	write_columns(transcript);
	return transcript;
}

void transcript_refresh(struct transcript *transcript, uint64_t done_ns)
{
	transcript->batch++;
	processes_bury(&transcript->processes, done_ns);
	if (done_ns - transcript->files_checked_ns < FILE_CHECK_NS)
		return;
	transcript->files_checked_ns = done_ns;
	files_refresh(&transcript->files);
}

void transcript_close(struct transcript *transcript)
{
	processes_bury(&transcript->processes, UINT64_MAX);
	idmap_each(slot, &transcript->processes.by_pid)
		scribe_end_jit(transcript, slot->value);
	files_refresh(&transcript->files);
	files_free(&transcript->files);
	processes_free(&transcript->processes);
	kernel_names_free(&transcript->kernel);
	cgroups_free(&transcript->cgroups);
	free(transcript);
}
