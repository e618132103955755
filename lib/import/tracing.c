#include "import/tracing.h"

#include "base/num.h"

static struct str read_name(struct cursor *at)
{
	return cursor_text(at, (at->left ? strnlen(at->at, at->left) : 0) + 1);
}

static struct str read_file(struct cursor *at)
{
	return cursor_bytes(at, cursor_u64(at));
}

static void read_formats(struct tracing *tracing, struct cursor *at, struct str system)
{
	for (uint32_t left = cursor_u32(at); left && !at->overrun; left--) {
		struct traced_event event = { .system = system, .format = read_file(at) };
		struct str rest = event.format, id;

		if (!str_is(str_word(&rest), "name:") || !str_split(&rest, '\n', &event.name) ||
		    !str_is(str_word(&rest), "ID:") || !str_split(&rest, '\n', &id) ||
		    !num_parse_u64(str_trim(id), &event.id))
			continue;
		event.name = str_trim(event.name);
		array_push(&tracing->events, event);
	}
}

bool tracing_parse(struct tracing *tracing, struct str data)
{
	if (!str_skip(&data, "\027\010\104tracing"))
		return false;
	struct cursor at = cursor_over(data);

	read_name(&at); /* the version */
	cursor_u8(&at); /* the byte order */
	tracing->long_size = cursor_u8(&at);
	cursor_u32(&at); /* the page size */
	for (int i = 0; i < 2; i++) { /* header_page and header_event */
		read_name(&at);
		read_file(&at);
	}
	read_formats(tracing, &at, STR("ftrace"));
	for (uint32_t left = cursor_u32(&at); left && !at.overrun; left--)
		read_formats(tracing, &at, read_name(&at));
	cursor_bytes(&at, cursor_u32(&at)); /* kallsyms, which perf leaves empty */
	tracing->printk_formats = cursor_bytes(&at, cursor_u32(&at));
	return !at.overrun;
}

const struct traced_event *tracing_find(const struct tracing *tracing, uint64_t id)
{
	array_each(event, &tracing->events)
		if (event->id == id)
			return event;
	return NULL;
}
