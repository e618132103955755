/* Kernel records and perf.data files, built by hand. */
#pragma once
#include <linux/perf_event.h>

#include "base/buf.h"
#include "base/mem.h"

#define PAIR(low, high) ((uint32_t)(low) | (uint64_t)(uint32_t)(high) << 32)

#define ADD_WORDS(buf, ...)                                                         \
	buf_add(buf, (struct str){ (const char *)(const uint64_t[]){ __VA_ARGS__ }, \
				   sizeof((const uint64_t[]){ __VA_ARGS__ }) })

/* With a NUL, to a whole number of words. */
static inline void add_padded(struct buf *buf, const char *text)
{
	buf_add_text(buf, text);
	buf_add_repeated(buf, '\0', 8 - strlen(text) % 8);
}

/* Returns where the record starts, for end_record. */
static inline size_t begin_record(struct buf *buf, uint32_t type, uint16_t misc)
{
	ADD_WORDS(buf, PAIR(type, misc));
	return buf->len - sizeof(struct perf_event_header);
}

static inline struct str end_record(struct buf *buf, size_t start)
{
	uint16_t size = (uint16_t)(buf->len - start);

	memcpy(buf->data + start + offsetof(struct perf_event_header, size), &size, sizeof size);
	return (struct str){ buf->data + start, size };
}

#define ADD_RECORD(buf, type, misc, ...)                       \
	({                                                     \
		size_t start_ = begin_record(buf, type, misc); \
		ADD_WORDS(buf, __VA_ARGS__);                   \
		end_record(buf, start_);                       \
	})
