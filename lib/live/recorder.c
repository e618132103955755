#include "live/recorder.h"

#include "base/mem.h"

static bool outlives_its_samples(struct str line)
{
	return str_starts(line, "#") && !str_is(line, "#gap") && !str_starts(line, "#lost\t") &&
	       !str_starts(line, "#throttle\t");
}

static void trim(struct recorder *recorder, struct backlog *out)
{
	SCOPED(buf_free) struct buf kept = { 0 };
	struct str rest = buf_str(&recorder->window), line;

	while (rest.len > recorder->size && str_split(&rest, '\n', &line))
		if (outlives_its_samples(line))
			buf_add(&kept, (struct str){ line.ptr, line.len + 1 });
	backlog_add(out, buf_str(&kept));
	if (rest.len)
		memmove(recorder->window.data, rest.ptr, rest.len);
	recorder->window.len = rest.len;
}

void recorder_add(struct recorder *recorder, struct str lines, struct backlog *out)
{
	buf_add(&recorder->window, lines);
	/* At twice the size, each byte is moved about once. */
	if (recorder->window.len > 2 * recorder->size)
		trim(recorder, out);
}

void recorder_dump(struct recorder *recorder, struct backlog *out)
{
	trim(recorder, out);
	backlog_add(out, buf_str(&recorder->window));
	buf_free(&recorder->window);
}
