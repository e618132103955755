#include "trace/field.h"

#include <sys/param.h>

#include "base/cursor.h"

/* Sixteen digits at a time: a payload is the longest part of its line. */
bool field_unhex(struct str digits, struct buf *out)
{
	typedef unsigned char bytes16 __attribute__((vector_size(16)));
	typedef unsigned char bytes8 __attribute__((vector_size(8)));
	typedef uint16_t pairs8 __attribute__((vector_size(16)));
	typedef uint64_t words2 __attribute__((vector_size(16)));
	char *to = buf_reserve(out, digits.len / 2 + sizeof(bytes8));
	bytes16 invalid = { 0 };

	for (size_t at = 0; at < digits.len; at += sizeof(bytes16)) {
		bytes16 text = (bytes16){ 0 } + '0';

		if (digits.len >= sizeof text) {
			/* The last sixteen overlap those before them. */
			at = MIN(at, digits.len - sizeof text);
			memcpy(&text, digits.ptr + at, sizeof text);
		} else {
			memcpy(&text, digits.ptr, digits.len);
		}
		bytes16 is_letter = (bytes16)((text | ' ') - 'a' < 6);
		pairs8 pairs = (pairs8)((text & 15) + (is_letter & 9));
		bytes8 bytes = __builtin_convertvector(pairs << 4 | pairs >> 8, bytes8);

		invalid |= ~(is_letter | (bytes16)(text - '0' < 10));
		memcpy(to + at / 2, &bytes, sizeof bytes);
	}
	out->len += digits.len / 2;
	return digits.len % 2 == 0 && !(((words2)invalid)[0] | ((words2)invalid)[1]);
}

static bool is_word(size_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

uint64_t field_number(struct str bytes, bool is_signed)
{
	struct cursor at = cursor_over(bytes);

	switch (bytes.len) {
	case 1:
		return is_signed ? (uint64_t)(int8_t)cursor_u8(&at) : cursor_u8(&at);
	case 2:
		return is_signed ? (uint64_t)(int16_t)cursor_u16(&at) : cursor_u16(&at);
	case 4:
		return is_signed ? (uint64_t)(int32_t)cursor_u32(&at) : cursor_u32(&at);
	default:
		return cursor_u64(&at);
	}
}

static struct str slice(struct str payload, uint64_t offset, uint64_t size)
{
	return offset <= payload.len && size <= payload.len - offset
		       ? (struct str){ payload.ptr + offset, size }
		       : (struct str){ 0 };
}

struct str field_bytes(const struct tep_format_field *field, struct str payload)
{
	uint64_t offset = (unsigned)field->offset, size = (unsigned)field->size;
	/* An array of no size takes the rest. */
	struct str bytes = slice(payload, offset, size ?: payload.len - offset);

	if (!bytes.ptr || !(field->flags & TEP_FIELD_IS_DYNAMIC))
		return bytes;
	uint64_t location = field_number(bytes, false);

	return slice(payload,
		     (location & 0xffff) +
			     (field->flags & TEP_FIELD_IS_RELATIVE ? offset + size : 0),
		     location >> 16);
}

bool field_is_number(const struct tep_format_field *field)
{
	return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	       is_word((size_t)field->size);
}

/* libtraceevent also takes arrays of bytes for text, and those are mostly addresses. */
static bool field_is_text(const struct tep_format_field *field)
{
	return field->flags & TEP_FIELD_IS_STRING && strstr(field->type, "char") &&
	       !strstr(field->type, "unsigned") && !strchr(field->type, '*');
}

static void add_number(struct buf *out, struct str bytes, bool is_signed)
{
	if (is_signed)
		buf_add_i64(out, (int64_t)field_number(bytes, true));
	else
		buf_add_u64(out, field_number(bytes, false));
}

void field_add_decimal(struct buf *out, const struct tep_format_field *field, struct str bytes)
{
	add_number(out, bytes, field->flags & TEP_FIELD_IS_SIGNED);
}

static void add_array(struct buf *out, const struct tep_format_field *field, struct str bytes)
{
	size_t size = is_word(field->elementsize) && bytes.len % field->elementsize == 0
			      ? field->elementsize
			      : 1;

	buf_add_char(out, '{');
	for (size_t at = 0; at < bytes.len; at += size) {
		if (at)
			buf_add_char(out, ',');
		field_add_decimal(out, field, (struct str){ bytes.ptr + at, size });
	}
	buf_add_char(out, '}');
}

void field_add_plain(struct buf *out, const struct tep_format_field *field, struct str bytes)
{
	if (!field_is_number(field) && field_is_text(field))
		buf_add(out, (struct str){ bytes.ptr, strnlen(bytes.ptr, bytes.len) });
	else if (!field_is_number(field))
		add_array(out, field, bytes);
	else if (field->flags & TEP_FIELD_IS_POINTER)
		buf_add_hex(out, field_number(bytes, false));
	else
		field_add_decimal(out, field, bytes);
}
