#include "common/events.h"

#include <errno.h>

#include "common/complete.h"
#include "common/stage.h"
#include "event/catalog.h"

static void offer(const struct catalog_entry *entry, void *completion)
{
	complete_offer(completion, str_of(entry->name), entry->description);
	if (entry->alias && entry->kind != EVENT_PMU)
		complete_offer(completion, str_of(entry->alias), entry->description);
}

void events_complete(const struct completion *completion)
{
	/* These would bury the rest under thousands of names. */
	unsigned many = CATALOG_KIND(EVENT_TRACEPOINT) | CATALOG_KIND(EVENT_VENDOR);

	catalog_each("/sys", completion->begun.len ? ~0u : ~many, offer, (void *)completion);
}

void events_complete_vendor(const struct completion *completion)
{
	catalog_each("/sys", CATALOG_KIND(EVENT_VENDOR), offer, (void *)completion);
}

static _Noreturn void refuse(const struct err *err)
{
	stage_fail(err->code == EINVAL ? STATUS_USAGE : STATUS_FAILURE, "%s", err->text);
}

void events_add(struct event_choice *choice, const char *text)
{
	struct err err;

	choice->latest = choice->list.count;
	if (!events_parse(&choice->list, text, &err))
		refuse(&err);
}

static void add_filter(struct event_choice *choice, const char *filter)
{
	bool applied = false;

	for (size_t i = choice->latest; i < choice->list.count; i++) {
		struct event *event = &choice->list.items[i];

		if (event->kind != EVENT_TRACEPOINT)
			continue;
		AUTO_FREE char *earlier = event->filter;

		event->filter =
			earlier ? xasprintf("(%s) && (%s)", earlier, filter) : xstrdup(filter);
		applied = true;
	}
	if (!applied)
		stage_usage("--filter must follow an -e that names a tracepoint");
}

bool events_take_option(struct event_choice *choice, int id, const struct opt_parser *parser)
{
	struct err err;

	switch (id) {
	case 'e':
		events_add(choice, parser->arg);
		return true;
	case OPT_EVENT_VENDOR:
		choice->latest = choice->list.count;
		if (!events_parse_vendor(&choice->list, parser->arg, &err))
			refuse(&err);
		return true;
	case OPT_EVENT_FILTER:
		add_filter(choice, parser->arg);
		return true;
	case OPT_EVENT_GROUP:
		choice->one_group = true;
		return true;
	default:
		return false;
	}
}

void events_settle(struct event_choice *choice, const char *defaults, bool for_sampling)
{
	struct err err;

	if (!choice->list.count && defaults)
		events_add(choice, defaults);
	array_each(event, &choice->list) {
		if (for_sampling && !event->parts.count)
			stage_usage("%s cannot be sampled; pmu-count reads it", event->name);
		if (!for_sampling && event->parts.count &&
		    event->parts.items[0].attr.sample_type & PERF_SAMPLE_READ)
			stage_usage(
				"%s: the modifier S is for sampling; a group is counted without it",
				event->name);
	}
	if (choice->one_group && !events_group(&choice->list, 0, &err))
		refuse(&err);
}
