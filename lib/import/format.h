/* The numbers and fixed layouts of perf.data, beyond the kernel's own records. */
#pragma once
#include <linux/perf_event.h>

#include "base/cursor.h"

#define FORMAT_MAGIC "PERFILE2"

struct format_section {
	uint64_t offset, size;
};

/* A pipe's header ends after size. */
struct format_file_header {
	char magic[8];
	uint64_t size, attr_size;
	struct format_section attrs, data, event_types;
	uint64_t features[4];
};

enum { FORMAT_PIPE_HEADER_SIZE = 16 };

/* The records that perf adds to the kernel's. */
enum {
	FORMAT_ATTR = 64,
	FORMAT_EVENT_TYPE = 65,
	FORMAT_TRACING_DATA = 66,
	FORMAT_BUILD_ID = 67,
	FORMAT_FINISHED_ROUND = 68,
	FORMAT_AUXTRACE = 71,
	FORMAT_STAT_CONFIG = 75,
	FORMAT_EVENT_UPDATE = 78,
	FORMAT_FEATURE = 80,
	FORMAT_COMPRESSED = 81,
	FORMAT_COMPRESSED2 = 83,
	FORMAT_TYPES_END = 256, /* far above any that perf has */
	FORMAT_SIMPLEPERF_TYPES = 32768,
};

enum {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_NRCPUS = 7,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_CPU_TOPOLOGY = 13,
	FEATURE_NUMA_TOPOLOGY = 14,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CPU_PMU_CAPS = 28,
	FEATURE_CLOCK_DATA = 29,
	FEATURE_PMU_CAPS = 31,
	FEATURE_COUNT = 256,
};

/* bytes must be at least as long as a header. */
static inline struct perf_event_header format_header(struct str bytes)
{
	struct perf_event_header header;

	memcpy(&header, bytes.ptr, sizeof header);
	return header;
}

/* What follows a record's header. */
static inline struct cursor format_body(struct str record)
{
	struct cursor at = cursor_over(record);

	cursor_bytes(&at, sizeof(struct perf_event_header));
	return at;
}

/* Text that is padded to a length which comes before it. */
static inline struct str format_string(struct cursor *at)
{
	return cursor_text(at, cursor_u32(at));
}
