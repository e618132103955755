#include "trace/engine.h"

#include <stdlib.h>

#include "base/mem.h"

/* libtraceevent trusts the lengths in a payload; zeros follow as far as 16 bits of them reach. */
enum { RECORD_ROOM = 16 << 16 };

static char *resolve(void *opaque, unsigned long long *address, char **module)
{
	const struct engine *engine = opaque;
	uint64_t start = *address;
	const char *name = engine->namer(engine->context, &start);

	*address = start;
	*module = NULL;
	return (char *)name;
}

void engine_open(struct engine *engine, bool with_plugins, trace_namer *namer, void *context)
{
	*engine = (struct engine){ tep_alloc(), NULL, namer, context,
				   .record = xcalloc(RECORD_ROOM, 1) };
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_function_resolver(engine->tep, resolve, engine);
	trace_seq_init(&engine->printed);
	if (with_plugins)
		engine->plugins = tep_load_plugins(engine->tep);
	/* Until its first look-up, the library keeps each thread name that a plugin tells it,
	 * however often; from then on, one for each thread. */
	tep_data_comm_from_pid(engine->tep, 1);
}

void engine_close(struct engine *engine)
{
	tep_unload_plugins(engine->plugins, engine->tep);
	tep_free(engine->tep);
	trace_seq_destroy(&engine->printed);
	idmap_each(slot, &engine->strings)
		free(slot->value);
	idmap_free(&engine->strings);
	free(engine->record);
}

void engine_add_string(struct engine *engine, uint64_t address, struct str text)
{
	char *copy = str_dup(text);
	/* The library expects the quotes of tracefs's printk_formats. */
	AUTO_FREE char *quoted = xasprintf("\"%s\"", copy);

	free(idmap_put(&engine->strings, address, copy));
	if (text.len)
		tep_register_print_string(engine->tep, quoted, address);
}

/* The ids are our own, so that one tracepoint can be parsed many times with other print formats. */
struct tep_event *engine_parse(struct engine *engine, const char *system, struct str name,
			       struct str fields, struct str print_format)
{
	if (engine->last_id == UINT16_MAX)
		return NULL;
	AUTO_FREE char *text =
		xasprintf("name: %.*s\nID: %d\nformat:%.*sprint fmt: %.*s\n", STR_ARG(name),
			  ++engine->last_id, STR_ARG(fields), STR_ARG(print_format));
	struct tep_event *event = NULL;

	tep_parse_format(engine->tep, &event, text, strlen(text), system);
	const struct tep_format_field *type =
		event ? tep_find_common_field(event, "common_type") : NULL;

	return type && type->offset == 0 && type->size == sizeof(uint16_t) ? event : NULL;
}

struct str engine_print(struct engine *engine, const struct tep_event *event, struct str payload)
{
	struct tep_record record = { .data = engine->record, .size = (int)payload.len };
	uint16_t id = (uint16_t)event->id;

	memcpy(engine->record, payload.ptr, payload.len);
	memcpy(engine->record, &id, sizeof id);
	trace_seq_reset(&engine->printed);
	tep_print_event(engine->tep, &engine->printed, &record, "%s", TEP_PRINT_INFO);
	memset(engine->record, 0, payload.len);
	return (struct str){ engine->printed.buffer, engine->printed.len };
}
