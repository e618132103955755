/* Metadata lines: "#name", then TAB-separated key=value pairs. */
#pragma once
#include "base/buf.h"
#include "stream/format.h"

/* Writing: meta_begin, any pairs, meta_end. Values are given as raw bytes. */
void meta_begin(struct buf *out, const char *name);
/* Adds only "\tkey=", for a value that the caller spells itself. */
void meta_add_key(struct buf *out, const char *key);
void meta_add_text(struct buf *out, const char *key, struct str value);
void meta_add_u64(struct buf *out, const char *key, uint64_t value);
void meta_add_i64(struct buf *out, const char *key, int64_t value);
void meta_add_hex(struct buf *out, const char *key, uint64_t value);
void meta_add_seconds(struct buf *out, const char *key, uint64_t time_ns);
void meta_end(struct buf *out);

/* Whole lines: the one that starts a section, and a #note. */
void meta_write_section(struct buf *out, enum stream_kind kind);
void meta_write_note(struct buf *out, const char *text);

/* Reading. line has no newline. */
struct str meta_name(struct str line);
/* The value as the stream spells it; absent if the line has no such key. */
struct str meta_get(struct str line, const char *key);
/* Replaces the contents of out with the value's raw bytes; false if absent. */
bool meta_get_text(struct str line, const char *key, struct buf *out);
/* Decimal or 0x; false, leaving *out alone, if absent or no number. */
bool meta_get_u64(struct str line, const char *key, uint64_t *out);
