/* The syntax of an event list: commas, groups, slashes and modifiers. */
#include <errno.h>

#include "event/lookup.h"
#include "event/probe.h"
#include "event/terms.h"

struct parser {
	struct events *events;
	const char *text, *at;
	bool vendor_only;
};

/* NAME, NAME:MODIFIERS or NAME/TERMS/MODIFIERS. */
struct spelling {
	struct str name, terms, modifiers;
};

static size_t count_letter(struct str letters, char wanted)
{
	size_t count = 0;

	for (size_t i = 0; i < letters.len; i++)
		count += letters.ptr[i] == wanted;
	return count;
}

/* Where modes were named before, as inside a group, these add to them. */
static void apply_modes(struct event *event, struct str letters)
{
	bool user = count_letter(letters, 'u'), kernel = count_letter(letters, 'k'),
	     hypervisor = count_letter(letters, 'h');

	if (!user && !kernel && !hypervisor)
		return;
	array_each(part, &event->parts) {
		struct perf_event_attr *attr = &part->attr;

		attr->exclude_user = !user && (!event->modes_given || attr->exclude_user);
		attr->exclude_kernel = !kernel && (!event->modes_given || attr->exclude_kernel);
		attr->exclude_hv = !hypervisor && (!event->modes_given || attr->exclude_hv);
	}
	event->modes_given = true;
}

static bool apply_modifiers(struct event *event, struct str letters, struct err *err)
{
	bool guest = count_letter(letters, 'G'), host = count_letter(letters, 'H');
	size_t precision = count_letter(letters, 'p');

	if (!event_are_modifiers(letters))
		return fail(
			err, EINVAL,
			"%s: \"%.*s\" is not made of the modifiers u, k, h, G, H, p, P, D and S",
			event->name, STR_ARG(letters));
	if (!event->parts.count)
		return fail(err, EINVAL, "%s is no kernel counter, so it takes no modifiers",
			    event->name);
	apply_modes(event, letters);
	event->most_precise |= count_letter(letters, 'P') > 0;
	array_each(part, &event->parts) {
		struct perf_event_attr *attr = &part->attr;

		if (attr->precise_ip + precision > 3)
			return fail(err, EINVAL, "%s: p can be given up to three times",
				    event->name);
		attr->precise_ip = (attr->precise_ip + precision) & 3;
		attr->pinned |= count_letter(letters, 'D') > 0;
		if (count_letter(letters, 'S'))
			attr->sample_type |= PERF_SAMPLE_READ;
		if (guest || host) {
			attr->exclude_guest = !guest;
			attr->exclude_host = !host;
		}
	}
	return true;
}

/* Applies them to the events from first on, and shows them in the names. */
static bool modify(struct events *events, size_t first, struct str letters, struct err *err)
{
	for (size_t i = first; letters.ptr && i < events->count; i++) {
		if (!apply_modifiers(&events->items[i], letters, err))
			return false;
		if (!events->items[i].named)
			event_add_modifiers_to_name(&events->items[i], letters);
	}
	return true;
}

static void skip_blanks(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t\r\n");
}

/* Takes all up to the end of the list item. */
static struct str take_rest(struct parser *parser)
{
	const char *start = parser->at;

	parser->at += strcspn(start, ",{}");
	return str_trim(str_between(start, parser->at));
}

/* A probe's path and a breakpoint's length have slashes too; there, only a known term opens a list.
 */
static const char *find_terms(struct str item)
{
	static const char *const openers[] = { "/name=", "/period=", "/freq=" };

	for (size_t at = 0; at < item.len; at++) {
		struct str rest = { item.ptr + at, item.len - at };

		if (item.ptr[at] == '/' && !probe_is_meant(item))
			return rest.ptr;
		for (size_t i = 0; i < COUNT_OF(openers); i++)
			if (str_starts(rest, openers[i]))
				return rest.ptr;
	}
	return NULL;
}

static void cut_modifiers(struct spelling *spelling)
{
	struct str name = spelling->name;
	const char *colon = memrchr(name.ptr, ':', name.len);

	if (!colon || !event_are_modifiers(str_between(colon + 1, name.ptr + name.len)))
		return;
	struct str before = str_between(name.ptr, colon);

	/* In uprobe:FILE:up, that is a function. */
	if (name.ptr[0] == 'u' && probe_is_meant(name) && count_letter(before, ':') < 2)
		return;
	spelling->name = before;
	spelling->modifiers = str_between(colon + 1, name.ptr + name.len);
}

static bool take_spelling(struct parser *parser, struct spelling *spelling, struct err *err)
{
	*spelling = (struct spelling){ take_rest(parser) };
	if (!spelling->name.len)
		return fail(err, EINVAL, "an event is missing in \"%s\"", parser->text);
	const char *slash = parser->vendor_only ? NULL : find_terms(spelling->name);

	if (!slash) {
		cut_modifiers(spelling);
		return true;
	}
	struct str rest = str_of(slash + 1);

	terms_split(&rest, '/', &spelling->terms);
	if (!rest.ptr)
		return fail(err, EINVAL, "a closing / is missing in \"%s\"", parser->text);
	spelling->name = str_between(spelling->name.ptr, slash);
	parser->at = rest.ptr + (*rest.ptr == ':');
	struct str modifiers = take_rest(parser);

	if (modifiers.len)
		spelling->modifiers = modifiers;
	return true;
}

static bool parse_event(struct parser *parser, struct err *err)
{
	struct events *events = parser->events;
	size_t first = events->count;
	struct spelling spelling;

	if (!take_spelling(parser, &spelling, err) ||
	    !(parser->vendor_only ? lookup_vendor_event(events, spelling.name, err)
				  : lookup_events(events, spelling.name, spelling.terms, err)))
		return false;
	struct str name = terms_name(spelling.terms);

	if (name.len && events->count > first + 1)
		return fail(err, EINVAL, "%.*s is several events, which cannot share a name",
			    STR_ARG(spelling.name));
	if (name.len) {
		free(events->items[first].name);
		events->items[first].name = str_dup(name);
		events->items[first].named = true;
	}
	return modify(events, first, spelling.modifiers, err);
}

static bool skip(struct parser *parser, char wanted)
{
	skip_blanks(parser);
	if (*parser->at != wanted)
		return false;
	parser->at++;
	return true;
}

static bool parse_group(struct parser *parser, struct err *err)
{
	size_t first = parser->events->count;

	do {
		if (skip(parser, '{'))
			return fail(err, EINVAL, "a group cannot hold a group, as in \"%s\"",
				    parser->text);
		if (!parse_event(parser, err))
			return false;
	} while (skip(parser, ','));
	if (!skip(parser, '}'))
		return fail(err, EINVAL, "a closing } is missing in \"%s\"", parser->text);
	struct str modifiers = skip(parser, ':') ? take_rest(parser) : (struct str){ 0 };

	return modify(parser->events, first, modifiers, err) &&
	       events_group(parser->events, first, err);
}

static bool parse_list(struct parser parser, struct err *err)
{
	size_t first = parser.events->count;
	bool good;

	do
		good = skip(&parser, '{') ? parse_group(&parser, err) : parse_event(&parser, err);
	while (good && skip(&parser, ','));
	if (good && *parser.at)
		good = fail(err, EINVAL, "\"%s\" is out of place in \"%s\"", parser.at,
			    parser.text);
	if (!good)
		events_truncate(parser.events, first);
	return good;
}

bool events_parse(struct events *events, const char *text, struct err *err)
{
	return parse_list((struct parser){ events, text, text, false }, err);
}

bool events_parse_vendor(struct events *events, const char *text, struct err *err)
{
	return parse_list((struct parser){ events, text, text, true }, err);
}
