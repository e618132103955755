#include "hist/catalog.h"

#include <errno.h>

#include "base/dict.h"
#include "base/num.h"
#include "stream/meta.h"

static struct catalog_event *event_named(struct catalog *catalog, struct str name)
{
	array_each(event, catalog)
		if (str_is(name, event->name))
			return event;
	array_push(catalog, (struct catalog_event){ str_dup(name) });
	return array_last(catalog);
}

bool catalog_has_field(const struct catalog_event *event, struct str field)
{
	array_each(name, &event->fields)
		if (str_is(field, *name))
			return true;
	return false;
}

static void add_field(struct catalog_event *event, struct str name)
{
	event->is_tracepoint = true;
	if (name.len && !str_starts(name, "common_") && !catalog_has_field(event, name))
		array_push(&event->fields, str_dup(name));
}

/* The name in "char prev_comm[16]" or in "__data_loc char[] name". */
static struct str declared_name(struct str declaration)
{
	struct str name = { 0 }, last = { 0 };

	for (struct str word; (word = str_word(&declaration)).len;)
		if (!last.len || !memchr(last.ptr, '[', last.len) || str_ends(last, "]"))
			last = word;
	while (str_skip(&last, "*"))
		continue;
	str_split(&last, '[', &name);
	return name;
}

static void take_format(struct catalog_event *event, struct str line)
{
	SCOPED(buf_free) struct buf text = { 0 };

	event->is_tracepoint = true;
	meta_get_text(line, "text", &text);
	for (struct str rest = buf_str(&text), entry, declaration;
	     str_split(&rest, '\n', &entry);) {
		entry = str_trim(entry);
		if (str_skip(&entry, "field:") && str_split(&entry, ';', &declaration))
			add_field(event, declared_name(declaration));
	}
}

void catalog_take_line(struct catalog *catalog, struct str line)
{
	struct str name = meta_name(line);

	if (str_is(name, "event"))
		event_named(catalog, meta_get(line, "name"));
	else if (str_is(name, "format"))
		take_format(event_named(catalog, meta_get(line, "event")), line);
	else if (str_is(name, "trace"))
		catalog->is_raw = str_is(meta_get(line, "raw"), "1");
}

void catalog_take_record(struct catalog *catalog, struct str event_name, struct str args)
{
	struct catalog_event *event = event_named(catalog, event_name);

	if (event->is_tracepoint || !args.len)
		return;
	for (struct str pair, name; str_split(&args, ';', &pair);)
		if (str_split(&pair, '=', &name) && !str_ends(name, "/raw"))
			add_field(event, name);
}

void catalog_free(struct catalog *catalog)
{
	array_each(event, catalog) {
		array_each(field, &event->fields)
			free(*field);
		array_free(&event->fields);
		free(event->name);
	}
	array_free(catalog);
}

/* The higher, the better: sched_wakeup is not ambiguous for sched_wakeup_new being there. */
static int likeness(const char *name, const char *wanted)
{
	const char *colon = strchr(name, ':');

	if (strcmp(name, wanted) == 0)
		return 3;
	if (colon && strcmp(colon + 1, wanted) == 0)
		return 2;
	return *wanted && strstr(name, wanted);
}

const struct catalog_event *catalog_find(const struct catalog *catalog, struct str wanted,
					 struct err *err)
{
	AUTO_FREE char *text = str_dup(wanted);
	SCOPED(buf_free) struct buf names = { 0 };
	const struct catalog_event *found = NULL;
	int best = 0, equals = 0;
	uint64_t number;

	if (str_skip(&wanted, "%") && num_parse_u64(wanted, &number) && number &&
	    number <= catalog->count)
		return &catalog->items[number - 1];
	array_each(event, catalog) {
		int score = likeness(event->name, text);

		buf_printf(&names, "%s%s", names.len ? ", " : "", event->name);
		equals = score > best ? 1 : equals + (score == best);
		if (score > best) {
			best = score;
			found = event;
		}
	}
	if (found && equals == 1)
		return found;
	fail(err, ENOENT, "%s event matches \"%s\"; the events here are %s",
	     found ? "more than one" : "no", text, names.len ? buf_text(&names) : "not declared");
	return NULL;
}

void catalog_list_fields(const struct catalog *catalog, struct buf *out)
{
	SCOPED(dict_free) struct dict seen = { 0 };

	array_each(event, catalog) {
		array_each(field, &event->fields) {
			bool added;

			dict_put(&seen, str_of(*field), &added);
			if (added)
				buf_printf(out, ", %s", *field);
		}
	}
}
