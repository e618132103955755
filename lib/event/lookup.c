#include "event/lookup.h"

#include <errno.h>

#include "event/generic.h"
#include "event/hwmon.h"
#include "event/probe.h"
#include "event/terms.h"
#include "event/tracefs.h"
#include "event/vendor.h"

static const char *sysfs_of(const struct events *events)
{
	return events->sysfs ?: "/sys";
}

static bool refuse_unknown(const struct events *events, struct str name, struct err *err)
{
	SCOPED(buf_free) struct buf hint = { 0 };

	catalog_suggest(sysfs_of(events), name, &hint);
	return fail(err, EINVAL, "unknown event \"%.*s\"%s", STR_ARG(name), buf_text(&hint));
}

/* Terms with values are the user's own, so only what stands before them can be at fault. */
static bool refuse_unknown_head(const struct events *events, struct str head, struct err *err)
{
	SCOPED(buf_free) struct buf hint = { 0 };

	catalog_suggest(sysfs_of(events), head, &hint);
	return fail(err, EINVAL, "this machine has no PMU or event \"%.*s\"%s", STR_ARG(head),
		    buf_text(&hint));
}

static bool add_generic(struct events *events, struct str name)
{
	const struct generic_event *generic = generic_find(name);
	uint32_t type;
	uint64_t config;
	bool on_cores = generic_parse_core(name, &type, &config);

	if (!generic && !on_cores)
		return false;
	struct event *event = events_append(events,
					    generic		    ? generic->kind
					    : type == PERF_TYPE_RAW ? EVENT_RAW
								    : EVENT_CACHE,
					    name);

	if (on_cores)
		pmu_add_core_parts(sysfs_of(events), type, config, event);
	if (!generic)
		return true;
	if (generic->kind == EVENT_SOFTWARE)
		event_add_part(event, PERF_TYPE_SOFTWARE, generic->config);
	event->generic = generic;
	event->unit = generic->unit ? xstrdup(generic->unit) : NULL;
	event->snapshot = generic->kind == EVENT_TOOL && !generic->unit;
	return true;
}

static bool add_on_pmus(struct events *events, struct str name, const struct names *pmus,
			struct str terms, struct err *err)
{
	struct event *event = events_append(events, EVENT_PMU, name);

	array_each(pmu, pmus) {
		struct event_part *part = pmu_add_part(sysfs_of(events), *pmu, event);

		if (!part)
			return fail(err, ENODEV, "cannot read the type of the PMU %s", *pmu);
		if (!terms_apply(sysfs_of(events), event, part, terms, err))
			return false;
	}
	return true;
}

/* A PMU's named event, typed without the PMU. */
static enum lookup add_named(struct events *events, struct str name, struct err *err)
{
	SCOPED(names_free) struct names all = { 0 };
	SCOPED(names_free) struct names having = { 0 };
	SCOPED(buf_free) struct buf terms = { 0 };
	const char *sysfs = sysfs_of(events);

	names_list(&all, PMU_FOLDER, sysfs);
	array_each(pmu, &all) {
		if (!pmu_read_event(sysfs, *pmu, name, "", &terms))
			continue;
		const char *first = having.count ? having.items[0] : *pmu;

		if (!str_equal(pmu_family(first), pmu_family(*pmu)) &&
		    !(pmu_is_core(sysfs, first) && pmu_is_core(sysfs, *pmu)))
			return fail(err, EINVAL,
				    "both %s and %s have an event %.*s; choose one, as in %s/%.*s/",
				    first, *pmu, STR_ARG(name), first, STR_ARG(name));
		array_push(&having, xstrdup(*pmu));
	}
	if (!having.count)
		return LOOKUP_UNKNOWN;
	return add_on_pmus(events, name, &having, name, err) ||
	       fail(err, EINVAL, "%.*s: %s", STR_ARG(name), err->text);
}

static enum lookup add_sensors(struct events *events, struct str chip, struct str sensor)
{
	size_t before = events->count;

	hwmon_add_events(sysfs_of(events), events, chip, sensor);
	return events->count > before ? LOOKUP_FOUND : LOOKUP_UNKNOWN;
}

/* SYSTEM:NAME is a tracepoint, and EVENT:MASK a vendor's event. */
static enum lookup add_with_colon(struct events *events, struct str name, struct err *err)
{
	struct str after = name, before = name;
	struct err unused;

	str_split(&after, ':', &before);
	if (add_generic(events, before))
		return fail(err, EINVAL, "%.*s: the modifiers are u, k, h, G, H, p, P, D and S",
			    STR_ARG(name));
	bool may_be_tracepoint = after.len && !memchr(after.ptr, ':', after.len);
	enum lookup result =
		may_be_tracepoint ? tracefs_add_events(events, name, err) : LOOKUP_UNKNOWN;

	if (result == LOOKUP_UNKNOWN)
		return vendor_add_event(sysfs_of(events), events, name, err);
	if (result == LOOKUP_FAILED &&
	    vendor_add_event(sysfs_of(events), events, name, &unused) == LOOKUP_FOUND)
		return LOOKUP_FOUND;
	return result;
}

static enum lookup add_by_name(struct events *events, struct str name, struct err *err)
{
	if (probe_is_meant(name))
		return probe_add_event(sysfs_of(events), events, name, err) ||
		       fail(err, err->code, "%.*s: %s", STR_ARG(name), err->text);
	if (memchr(name.ptr, ':', name.len))
		return add_with_colon(events, name, err);
	if (add_generic(events, name))
		return LOOKUP_FOUND;
	enum lookup result = add_named(events, name, err);

	if (result == LOOKUP_UNKNOWN)
		result = add_sensors(events, (struct str){ 0 }, name);
	if (result == LOOKUP_UNKNOWN)
		result = vendor_add_event(sysfs_of(events), events, name, err);
	return result;
}

static bool apply_terms(struct events *events, size_t first, struct str terms, struct err *err)
{
	for (struct event *event = events->items + first; event < events->items + events->count;
	     event++) {
		if (!event->parts.count &&
		    (!terms_name(terms).len || memchr(terms.ptr, ',', terms.len)))
			return fail(err, EINVAL, "its only term is name");
		array_each(part, &event->parts)
			if (!terms_apply(sysfs_of(events), event, part, terms, err))
				return false;
	}
	return true;
}

static bool add_with_terms(struct events *events, struct str name, struct str terms,
			   struct err *err)
{
	SCOPED(names_free) struct names pmus = { 0 };
	AUTO_FREE char *head = str_dup(name);
	AUTO_FREE char *whole = xasprintf("%s/%.*s/", head, STR_ARG(terms));
	struct str others = terms, sensor = terms;
	size_t first = events->count;
	bool good;

	terms_split(&others, ',', &sensor);
	if (!probe_is_meant(name))
		pmu_list_named(sysfs_of(events), head, &pmus);
	if (pmus.count) {
		good = add_on_pmus(events, str_of(whole), &pmus, terms, err);
	} else if (str_starts(name, "hwmon") && add_sensors(events, name, sensor) == LOOKUP_FOUND) {
		good = !others.ptr || apply_terms(events, first, others, err);
	} else {
		enum lookup result = add_by_name(events, name, err);

		if (result == LOOKUP_UNKNOWN && memchr(terms.ptr, '=', terms.len))
			return refuse_unknown_head(events, name, err);
		if (result != LOOKUP_FOUND)
			return result == LOOKUP_UNKNOWN &&
			       refuse_unknown(events, str_of(whole), err);
		good = apply_terms(events, first, terms, err);
		if (events->count == first + 1) {
			free(events->items[first].name);
			events->items[first].name = xstrdup(whole);
		}
	}
	if (!good && err->code == ENOENT && pmus.count && !memchr(terms.ptr, '=', terms.len))
		return refuse_unknown(events, str_of(whole), err);
	return good || fail(err, EINVAL, "%s: %s", whole, err->text);
}

/* By whatever name they were asked for. */
static void mark_kernel_only(struct event *event)
{
	for (const struct generic_event *generic = generic_events; generic->name; generic++)
		event->kernel_only |= generic->kernel_only &&
				      event_is(event, PERF_TYPE_SOFTWARE, generic->config);
}

bool lookup_events(struct events *events, struct str name, struct str terms, struct err *err)
{
	enum lookup result = terms.ptr ? add_with_terms(events, name, terms, err)
				       : add_by_name(events, name, err);

	if (result == LOOKUP_UNKNOWN)
		return refuse_unknown(events, name, err);
	if (result == LOOKUP_FOUND)
		mark_kernel_only(array_last(events));
	return result == LOOKUP_FOUND;
}

bool lookup_vendor_event(struct events *events, struct str name, struct err *err)
{
	if (!vendor_load(err))
		return false;
	enum lookup result = vendor_add_event(sysfs_of(events), events, name, err);

	if (result == LOOKUP_FOUND)
		mark_kernel_only(array_last(events));
	return result == LOOKUP_UNKNOWN ? refuse_unknown(events, name, err)
					: result == LOOKUP_FOUND;
}
