/* A tracepoint's fields, read from its payload with no help from the print format. */
#pragma once
#include <traceevent/event-parse.h>

#include "base/buf.h"

/* Appends the bytes of a payload column; false if it is not pairs of hexadecimal digits. */
bool field_unhex(struct str digits, struct buf *out);

/* Where its value is, also for a dynamic array. Absent if that is not within the payload. */
struct str field_bytes(const struct tep_format_field *field, struct str payload);

bool field_is_number(const struct tep_format_field *field);

/* The number in 1, 2, 4 or 8 bytes, extended to 64 bits. */
uint64_t field_number(struct str bytes, bool is_signed);
void field_add_decimal(struct buf *out, const struct tep_format_field *field, struct str bytes);
/* Text as it is, a pointer in hexadecimal, a number in decimal, and any other array as {1,2}. */
void field_add_plain(struct buf *out, const struct tep_format_field *field, struct str bytes);
