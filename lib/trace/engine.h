/* libtraceevent, set up to parse and print the events of another machine. */
#pragma once
#include "base/idmap.h"
#include "trace/field.h"

/* The name of the kernel function at *address, which it changes to the function's start; or NULL.
 * The name must last until the next call. */
typedef const char *trace_namer(void *context, uint64_t *address);

struct engine {
	struct tep_handle *tep;
	struct tep_plugin_list *plugins;
	trace_namer *namer;
	void *context;
	struct idmap strings; /* the kernel's, by address */
	int last_id;
	struct trace_seq printed;
	char *record;
};

enum { ENGINE_MAX_PAYLOAD = UINT16_MAX };

/* The engine must not move afterwards. */
void engine_open(struct engine *engine, bool with_plugins, trace_namer *namer, void *context);
void engine_close(struct engine *engine);
void engine_add_string(struct engine *engine, uint64_t address, struct str text);

/* An event with these "field:" lines and this print format; NULL if the fields cannot be parsed.
 * Plugins are chosen by system and name. */
struct tep_event *engine_parse(struct engine *engine, const char *system, struct str name,
			       struct str fields, struct str print_format);
/* By its plugin, or else its print format. Valid until the next call. */
struct str engine_print(struct engine *engine, const struct tep_event *event, struct str payload);
