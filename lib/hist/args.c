#include "hist/args.h"

#include <errno.h>

#include "base/scan.h"

#define RAW_SUFFIX "/raw"

struct parts {
	struct str event, field; /* event is absent if the key names none */
	bool is_raw;
};

static struct parts split_key(const char *text)
{
	const char *dot = strrchr(text, '.');
	struct parts parts = { dot ? str_between(text, dot) : (struct str){ 0 },
			       str_of(dot ? dot + 1 : text) };

	parts.is_raw = str_ends(parts.field, RAW_SUFFIX);
	parts.field.len -= parts.is_raw ? strlen(RAW_SUFFIX) : 0;
	return parts;
}

bool args_is_key(const struct catalog *catalog, const char *text)
{
	struct parts parts = split_key(text);

	array_each(event, catalog)
		if (parts.event.ptr || catalog_has_field(event, parts.field))
			return true;
	return false;
}

bool args_key_parse(struct args_key *key, const struct catalog *catalog, const char *text,
		    bool wants_raw, struct err *err)
{
	struct parts parts = split_key(text);
	const struct catalog_event *event = NULL;

	if (parts.event.ptr && !(event = catalog_find(catalog, parts.event, err)))
		return false;
	if (event && !catalog_has_field(event, parts.field)) {
		SCOPED(buf_free) struct buf fields = { 0 };

		array_each(field, &event->fields)
			buf_printf(&fields, "%s%s", fields.len ? ", " : "", *field);
		return fail(err, ENOENT, "%s has no field \"%.*s\"; it has %s", event->name,
			    STR_ARG(parts.field), fields.len ? buf_text(&fields) : "none");
	}
	*key = (struct args_key){ event ? xstrdup(event->name) : NULL };
	buf_printf(&key->name, "%.*s=", STR_ARG(parts.field));
	if (parts.is_raw || wants_raw)
		buf_printf(&key->raw_name, "%.*s" RAW_SUFFIX "=", STR_ARG(parts.field));
	return true;
}

void args_key_free(struct args_key *key)
{
	free(key->event);
	buf_free(&key->name);
	buf_free(&key->raw_name);
}

/* Looks only where a pair starts and its = is where this name would have it. */
static struct str find_value(struct str args, struct str name)
{
	const char *end = args.ptr + args.len;
	uint64_t starts = 1;

	for (const char *block = args.ptr; block + name.len <= end; block += SCAN_WIDTH) {
		uint64_t semicolons = scan_block(block, ';');
		uint64_t candidates =
			(starts | semicolons << 1) & scan_block(block + name.len - 1, '=');

		for (; candidates; candidates &= candidates - 1) {
			const char *pair = block + __builtin_ctzll(candidates),
				   *value = pair + name.len;

			if (value <= end && memcmp(pair, name.ptr, name.len) == 0)
				return str_between(value, memchr(value, ';', (size_t)(end - value))
								  ?: end);
		}
		starts = semicolons >> 63;
	}
	return (struct str){ 0 };
}

struct str args_get(const struct args_key *key, struct str event, struct str args)
{
	struct str value = { 0 };

	if (key->event && !str_is(event, key->event))
		return value;
	if (key->raw_name.len)
		value = find_value(args, buf_str(&key->raw_name));
	return value.ptr ? value : find_value(args, buf_str(&key->name));
}
