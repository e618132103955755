/* The last stack of a thread, cut into frames. The next one mostly starts as that did, so only the
 * frames after the common start need any work. A zeroed trail is empty. */
#pragma once
#include "base/array.h"
#include "base/buf.h"

struct trail_mark {
	size_t end; /* in text, past the frame's semicolon */
	union { /* what the owner has made of the frame */
		void *pointer;
		size_t number;
	};
};

struct trail {
	struct buf text; /* each frame is followed by a semicolon */
	ARRAY(struct trail_mark) marks;
};

/* Enough for the threads that run at one time. Two that share a trail only cost speed. */
enum { TRAILS = 64 };

/* Which trail a thread takes, by its tid field; that may be absent. */
size_t trail_number(struct str tid);

/* Takes a stack that is not empty, and sets *shared to how many marks have stayed as they were.
 * False if it has more frames than the stream allows. */
bool trail_follow(struct trail *trail, struct str stack, size_t *shared);
void trail_free(struct trail *trail);

/* It has SCAN_WIDTH readable bytes after it, as fields do. */
static inline struct str trail_frame(const struct trail *trail, size_t index)
{
	size_t start = index ? trail->marks.items[index - 1].end : 0;

	return (struct str){ trail->text.data + start, trail->marks.items[index].end - start - 1 };
}
