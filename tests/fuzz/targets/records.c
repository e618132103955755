/* An event's attr and then kernel records, through the transcript. Unlike an import, it goes on
 * after a bad record, and takes records in any order. */
#include "../fuzz.h"
#include "import/format.h"
#include "record/transcript.h"
#include "stream/meta.h"

static void take(struct transcript *transcript, const struct transcript_event *event,
		 struct str bytes)
{
	/* A copy, so that a read past the record's end is caught. */
	AUTO_FREE char *copy = xmalloc(bytes.len);
	struct record record;
	uint64_t word;

	bytes.ptr = memcpy(copy, bytes.ptr, bytes.len);
	record_peek_id(event->attr, bytes, &word);
	record_peek_time(event->attr, bytes, &word);
	if (!record_decode(event->attr, bytes, &record))
		return;
	if (record.type != PERF_RECORD_SAMPLE) {
		transcript_sideband(transcript, &record);
		return;
	}
	transcript_sample(transcript, &record, event);
	for (uint64_t id; record_next_value(event->attr, &record.sample.values, &id, &word);)
		continue;
}

void fuzz(struct str input)
{
	AUTO_CLOSE int out = fuzz_file(STR(""));
	struct writer writer = { .fd = out };
	struct cursor at = cursor_over(input);
	struct transcript_event event = { 0 };
	struct perf_event_attr attr;

	cursor_read(&at, &attr, sizeof attr);
	struct transcript_setup setup = { .source = TRANSCRIPT_FOREIGN,
					  .arch = UNWIND_NATIVE,
					  .stacks = true,
					  .max_frames = 16,
					  .branch_depth = 4,
					  .stitch_lbr = true,
					  .columns = transcript_columns_for(&attr) };

	meta_write_section(&writer.buf, STREAM_SAMPLES);
	transcript_event_open(&event, "event", NULL, &attr, &writer.buf);
	struct transcript *transcript = transcript_open(&setup, &writer.buf);

	while (at.left >= sizeof(struct perf_event_header)) {
		struct str bytes =
			cursor_bytes(&at, format_header((struct str){ at.at, at.left }).size);

		if (bytes.len < sizeof(struct perf_event_header))
			break;
		take(transcript, &event, bytes);
	}
	transcript_close(transcript);
	transcript_event_close(&event);
	fuzz_check_stream(&writer);
}
