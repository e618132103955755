/* The stream's spelling of text: any bytes in, printable UTF-8 out, and one spelling for each
 * value, so that tools can compare and group values without decoding them. */
#pragma once
#include "base/buf.h"

void escape_text(struct buf *out, struct str bytes);
/* For a part of a stack frame: the separators ; and ` are escaped too. */
void escape_frame_part(struct buf *out, struct str bytes);
/* For a message to a person: as escape_text, but backslashes and a leading # stay as they are. */
void escape_message(struct buf *out, struct str bytes);
/* Undoes the first two. A backslash that starts no escape stands for itself. */
void escape_decode(struct buf *out, struct str text);

/* The length of the UTF-8 character that starts bytes, or 0 if there is none. */
size_t escape_utf8_length(struct str bytes, uint32_t *character);
