#include "stream/meta.h"

#include "base/num.h"
#include "stream/escape.h"

const char *const stream_kind_names[STREAM_KINDS] = { "samples", "histogram", "counts", "table" };

void meta_begin(struct buf *out, const char *name)
{
	buf_add_char(out, '#');
	buf_add_text(out, name);
}

void meta_add_key(struct buf *out, const char *key)
{
	buf_add_char(out, '\t');
	buf_add_text(out, key);
	buf_add_char(out, '=');
}

void meta_add_text(struct buf *out, const char *key, struct str value)
{
	meta_add_key(out, key);
	escape_text(out, value);
}

void meta_add_u64(struct buf *out, const char *key, uint64_t value)
{
	meta_add_key(out, key);
	buf_add_u64(out, value);
}

void meta_add_i64(struct buf *out, const char *key, int64_t value)
{
	meta_add_key(out, key);
	buf_add_i64(out, value);
}

void meta_add_hex(struct buf *out, const char *key, uint64_t value)
{
	meta_add_key(out, key);
	buf_add_hex(out, value);
}

void meta_add_seconds(struct buf *out, const char *key, uint64_t time_ns)
{
	meta_add_key(out, key);
	buf_add_seconds(out, time_ns);
}

void meta_end(struct buf *out)
{
	buf_add_char(out, '\n');
}

void meta_write_section(struct buf *out, enum stream_kind kind)
{
	buf_printf(out, STREAM_MAGIC "\t%d\t%s\n", STREAM_VERSION, stream_kind_names[kind]);
}

void meta_write_note(struct buf *out, const char *text)
{
	meta_begin(out, "note");
	meta_add_text(out, "text", str_of(text));
	meta_end(out);
}

struct str meta_name(struct str line)
{
	struct str name = { 0 };

	if (str_skip(&line, "#"))
		str_split(&line, '\t', &name);
	return name;
}

struct str meta_get(struct str line, const char *key)
{
	for (struct str pair; str_split(&line, '\t', &pair);)
		if (str_skip(&pair, key) && str_skip(&pair, "="))
			return pair;
	return (struct str){ 0 };
}

bool meta_get_text(struct str line, const char *key, struct buf *out)
{
	struct str value = meta_get(line, key);

	out->len = 0;
	escape_decode(out, value);
	return value.ptr;
}

bool meta_get_u64(struct str line, const char *key, uint64_t *out)
{
	return num_parse_integer(meta_get(line, key), out);
}
