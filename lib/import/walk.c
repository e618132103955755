#include "import/walk.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <zstd.h>

enum {
	SORT_MEMORY = 64 << 20,
	RESIDENT_BYTES = 16 << 20,
	UNPACK_STEP = 128 << 10,
	RECORD_CALLCHAIN_DEFERRED = 22, /* older kernel headers lack it */
};

bool walk_fail_with(struct walk *walk, const struct err *err)
{
	if (!walk->failed)
		walk->err = *err;
	walk->failed = true;
	return false;
}

bool walk_fail(struct walk *walk, struct place place, const char *format, ...)
{
	char cause[512], part[16] = "";
	struct err err;
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof cause, format, args);
	va_end(args);
	if (place.file)
		snprintf(part, sizeof part, ".%" PRIu32, place.file - 1);
	err_fill(&err, EINVAL, "%s%s: %s %" PRIu64 ": %s", walk->import->name, part,
		 place.packed ? "in the compressed record at offset" : "offset", place.offset,
		 cause);
	return walk_fail_with(walk, &err);
}

/* A record with no time stays behind the one before it. */
static void time_of(void *context, struct str record, uint64_t *time_ns)
{
	const struct recorded_event *event = recording_event_of(context, record);
	uint64_t told;

	if (event && record_peek_time(&event->attr, record, &told))
		*time_ns = told == UINT64_MAX ? 0 : told;
}

void walk_begin(struct walk *walk, const struct import *import)
{
	*walk = (struct walk){
		.import = import,
		.replay = { import,
			    &walk->recording,
			    { &walk->recording, &import->output->buf, import->folder } },
		.sorter = { time_of, &walk->recording, SORT_MEMORY },
	};
}

/* Mapped pages count as ours for as long as we keep them, so a large file would fill memory. */
static inline void touch(struct walk *walk, size_t size)
{
	if ((walk->touched += size) < RESIDENT_BYTES)
		return;
	walk->touched = 0;
	array_each(mapping, &walk->mappings)
		madvise((void *)mapping->ptr, mapping->len, MADV_DONTNEED);
	sorter_shed(&walk->sorter);
}

static bool replay_until(struct walk *walk, uint64_t limit_ns)
{
	struct writer *output = walk->import->output;

	for (struct run run; sorter_take(&walk->sorter, limit_ns, &run);) {
		for (struct cursor at = cursor_over(run.records); at.left && !output->error;) {
			struct str record = cursor_bytes(
				&at, format_header((struct str){ at.at, at.left }).size);
			const char *fault = replay_record(&walk->replay, record);

			if (fault)
				walk_fail(walk, run.place, "%s", fault);
			run.place.offset += run.place.packed ? 0 : record.len;
			writer_commit(output);
			touch(walk, record.len);
		}
	}
	return !output->error;
}

/* perf has been once round all rings. What it reads from now on is later than all that it had read
 * before this round. */
static bool end_round(struct walk *walk)
{
	uint64_t limit_ns = walk->round_ns;

	walk->round_ns = walk->newest_ns;
	return walk->ignores_rounds || !limit_ns || replay_until(walk, limit_ns);
}

static bool take_kernel_record(struct walk *walk, const struct walk_series *series,
			       struct str record, uint32_t type)
{
	if (!walk->recording.events.count)
		return walk_fail(walk, series->place, "a record comes before any event");
	if (type != PERF_RECORD_SAMPLE) {
		walk->has_deferred_stacks |= type == RECORD_CALLCHAIN_DEFERRED;
		replay_preview(&walk->replay, record);
	}
	time_of(&walk->recording, record, &walk->time_ns);
	walk->newest_ns = MAX(walk->newest_ns, walk->time_ns);
	if (series->lasting) {
		sorter_add(&walk->sorter, record, walk->time_ns, &series->place);
		return true;
	}
	struct err err;

	return sorter_add_copy(&walk->sorter, record, walk->time_ns, &series->place, &err) ||
	       walk_fail_with(walk, &err);
}

static bool take_attr(struct recording *recording, struct cursor at)
{
	struct cursor head = at;

	cursor_u32(&head); /* its type */
	struct str attr = cursor_bytes(&at, cursor_u32(&head) ?: PERF_ATTR_SIZE_VER0);

	if (attr.len < PERF_ATTR_SIZE_VER0)
		return false;
	recording_add_event(recording, attr, cursor_bytes(&at, at.left));
	return true;
}

/* False if it is damaged. */
static bool take_description(struct walk *walk, struct walk_series *series, struct str record)
{
	struct recording *recording = &walk->recording;
	struct cursor at = format_body(record);

	switch (format_header(record).type) {
	case FORMAT_ATTR:
		return take_attr(recording, at);
	case FORMAT_EVENT_TYPE:
		return recording_take_event_types(recording, cursor_bytes(&at, at.left));
	case FORMAT_BUILD_ID:
		return recording_take_build_id(recording, record);
	case FORMAT_EVENT_UPDATE:
		return recording_take_event_update(recording, record);
	case FORMAT_FEATURE: {
		uint64_t feature = cursor_u64(&at);

		return !at.overrun &&
		       (!at.left ||
			recording_take_feature(recording, feature, cursor_bytes(&at, at.left)));
	}
	case FORMAT_TRACING_DATA:
		series->payload_left = cursor_u32(&at);
		series->keeps_payload = true;
		break;
	case FORMAT_AUXTRACE:
		series->payload_left = cursor_u64(&at);
		series->keeps_payload = false;
		walk->trace_bytes += series->payload_left;
		break;
	default:
		break;
	}
	return !at.overrun;
}

/* All compressed records make one zstd stream, in which a record may span two of them. */
// NOLINTNEXTLINE(misc-no-recursion): one level deep, since packed records hold no packed ones.
static bool take_packed(struct walk *walk, const struct walk_series *series, struct str record)
{
	struct cursor at = format_body(record);
	bool tells_size = format_header(record).type == FORMAT_COMPRESSED2;
	struct str bytes = cursor_bytes(&at, tells_size ? cursor_u64(&at) : at.left);
	ZSTD_inBuffer in = { bytes.ptr, bytes.len };
	struct buf *unpacked = &walk->unpacked;

	if (at.overrun || series->place.packed)
		return walk_fail(walk, series->place, "a compressed record is damaged");
	walk->zstd = walk->zstd ?: ZSTD_createDCtx();
	walk->packed.place = (struct place){ series->place.offset, series->place.file, true };
	for (bool full = true; full || in.pos < in.size;) {
		ZSTD_outBuffer out = { buf_reserve(unpacked, UNPACK_STEP), UNPACK_STEP };
		size_t result = ZSTD_decompressStream(walk->zstd, &out, &in);

		if (ZSTD_isError(result))
			return walk_fail(walk, series->place, "cannot decompress: %s",
					 ZSTD_getErrorName(result));
		full = out.pos == out.size;
		unpacked->len += out.pos;
		struct str rest = buf_str(unpacked);

		if (!walk_records(walk, &walk->packed, &rest))
			return false;
		memmove(unpacked->data, rest.ptr, rest.len);
		unpacked->len = rest.len;
	}
	return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool take_own_record(struct walk *walk, struct walk_series *series, struct str record)
{
	uint32_t type = format_header(record).type;

	if (type == FORMAT_FINISHED_ROUND)
		return end_round(walk);
	if (type == FORMAT_COMPRESSED || type == FORMAT_COMPRESSED2)
		return take_packed(walk, series, record);
	if (type == FORMAT_STAT_CONFIG)
		return walk_fail(walk, series->place,
				 "this holds counts, not samples; read it with perf stat report");
	if (!type ||
	    (type >= FORMAT_TYPES_END && type - FORMAT_SIMPLEPERF_TYPES >= FORMAT_TYPES_END))
		return walk_fail(walk, series->place, "no record has the type %" PRIu32, type);
	if (!take_description(walk, series, record))
		walk_fail(walk, series->place, "a record of type %" PRIu32 " is damaged", type);
	return true;
}

static struct str consume(struct walk_series *series, struct str *bytes, size_t size)
{
	struct str taken = { bytes->ptr, size };

	*bytes = (struct str){ bytes->ptr + size, bytes->len - size };
	series->place.offset += series->place.packed ? 0 : size;
	return taken;
}

static void take_payload(struct walk *walk, struct walk_series *series, struct str *bytes)
{
	struct str part = consume(series, bytes, MIN(series->payload_left, bytes->len));

	series->payload_left -= part.len;
	if (!series->keeps_payload)
		return;
	buf_add(&walk->payload, part);
	if (series->payload_left)
		return;
	if (!recording_take_feature(&walk->recording, FEATURE_TRACING_DATA,
				    buf_str(&walk->payload)))
		walk_fail(walk, series->place, "the tracing data that ends here is damaged");
	buf_free(&walk->payload);
}

// NOLINTNEXTLINE(misc-no-recursion)
bool walk_records(struct walk *walk, struct walk_series *series, struct str *bytes)
{
	for (;;) {
		if (series->payload_left)
			take_payload(walk, series, bytes);
		if (bytes->len < sizeof(struct perf_event_header))
			return true;
		struct perf_event_header header = format_header(*bytes);
		struct str record = { bytes->ptr, header.size };

		if (header.size < sizeof header)
			return walk_fail(walk, series->place,
					 "a record of %u bytes is smaller than its own header",
					 header.size);
		if (header.size > bytes->len)
			return true;
		if (header.type && header.type < FORMAT_ATTR
			    ? !take_kernel_record(walk, series, record, header.type)
			    : !take_own_record(walk, series, record))
			return false;
		consume(series, bytes, header.size);
		touch(walk, header.size);
	}
}

void walk_end_series(struct walk *walk, const struct walk_series *series, struct str rest)
{
	if (rest.len || series->payload_left)
		walk_fail(walk, series->place, "the recording ends in the middle of a record");
	else if (walk->unpacked.len)
		walk_fail(walk, walk->packed.place, "the recording ends in the middle of a record");
	walk->unpacked.len = 0;
	if (walk->zstd)
		ZSTD_DCtx_reset(walk->zstd, ZSTD_reset_session_only);
}

static void note_omissions(struct walk *walk)
{
	if (walk->trace_bytes) {
		AUTO_FREE char *text = xasprintf(
			"%" PRIu64
			" bytes of hardware trace (Intel PT, Arm SPE or CoreSight) were stepped over; perf inject --itrace turns them into samples",
			walk->trace_bytes);

		replay_note(&walk->replay, text);
	}
	if (walk->has_deferred_stacks && walk->import->max_frames)
		replay_note(&walk->replay,
			    "deferred call chains are not read, so stacks lack their "
			    "user part; record without defer");
}

bool walk_finish(struct walk *walk, struct err *err)
{
	replay_until(walk, UINT64_MAX);
	note_omissions(walk);
	replay_finish(&walk->replay, !walk->failed);
	sorter_free(&walk->sorter);
	recording_free(&walk->recording);
	array_each(mapping, &walk->mappings)
		munmap((void *)mapping->ptr, mapping->len);
	array_free(&walk->mappings);
	buf_free(&walk->payload);
	buf_free(&walk->unpacked);
	ZSTD_freeDCtx(walk->zstd);
	if (walk->failed)
		*err = walk->err;
	return !walk->failed;
}
