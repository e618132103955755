#include "event/catalog.h"

#include <ctype.h>
#include <sys/param.h>

#include "event/generic.h"
#include "event/hwmon.h"
#include "event/tracefs.h"
#include "event/vendor.h"

struct walk {
	const char *sysfs;
	unsigned kinds;
	catalog_visitor *visit;
	void *context;
};

static void walk_generic(const struct walk *walk)
{
	SCOPED(buf_free) struct buf core_pmus = { 0 };
	SCOPED(buf_free) struct buf name = { 0 };
	SCOPED(buf_free) struct buf description = { 0 };

	array_each(core, pmu_cores(walk->sysfs))
		buf_printf(&core_pmus, "%s%s", core_pmus.len ? "," : "", *core);
	for (const struct generic_event *event = generic_events; event->name; event++) {
		const char *pmu = event->kind == EVENT_HARDWARE ? buf_text(&core_pmus)
								: event_kind_names[event->kind];

		if (walk->kinds & CATALOG_KIND(event->kind))
			walk->visit(&(struct catalog_entry){ event->name, event->alias, pmu,
							     event->unit, event->description,
							     event->kind },
				    walk->context);
	}
	for (size_t i = 0;
	     walk->kinds & CATALOG_KIND(EVENT_CACHE) && generic_cache_at(i, &name, &description);
	     i++)
		walk->visit(&(struct catalog_entry){ buf_text(&name), .pmu = buf_text(&core_pmus),
						     .description = buf_text(&description),
						     .kind = EVENT_CACHE },
			    walk->context);
}

static void walk_pmu(const struct walk *walk, const char *pmu)
{
	SCOPED(names_free) struct names files = { 0 };
	SCOPED(buf_free) struct buf terms = { 0 };
	SCOPED(buf_free) struct buf unit = { 0 };

	names_list(&files, PMU_FOLDER "/%s/events", walk->sysfs, pmu);
	array_each(file, &files) {
		if (!pmu_read_event(walk->sysfs, pmu, str_of(*file), "", &terms))
			continue;
		AUTO_FREE char *name = xasprintf("%s/%s/", pmu, *file);
		bool has_unit = pmu_read_event(walk->sysfs, pmu, str_of(*file), ".unit", &unit);

		walk->visit(&(struct catalog_entry){ name, *file, pmu,
						     has_unit ? buf_text(&unit) : NULL,
						     buf_text(&terms), EVENT_PMU },
			    walk->context);
	}
}

static void walk_sensors(const struct walk *walk)
{
	SCOPED(events_free) struct events sensors = { 0 };
	SCOPED(buf_free) struct buf description = { 0 };

	hwmon_add_events(walk->sysfs, &sensors, (struct str){ 0 }, (struct str){ 0 });
	array_each(sensor, &sensors) {
		AUTO_FREE char *chip =
			str_dup((struct str){ sensor->name, strcspn(sensor->name, "/") });

		description.len = 0;
		hwmon_describe(sensor, &description);
		walk->visit(&(struct catalog_entry){ sensor->name, NULL, chip, sensor->unit,
						     buf_text(&description), EVENT_HWMON },
			    walk->context);
	}
}

static void walk_tracepoints(const struct walk *walk)
{
	SCOPED(names_free) struct names names = { 0 };
	struct err closed;
	const char *root = tracefs_root(&closed);

	if (root)
		tracefs_match(root, STR("*:*"), &names);
	array_each(name, &names)
		walk->visit(&(struct catalog_entry){ *name, .pmu = "tracepoint",
						     .kind = EVENT_TRACEPOINT },
			    walk->context);
}

void catalog_each(const char *sysfs, unsigned kinds, catalog_visitor *visit, void *context)
{
	SCOPED(names_free) struct names pmus = { 0 };
	struct walk walk = { sysfs, kinds, visit, context };

	walk_generic(&walk);
	if (kinds & CATALOG_KIND(EVENT_PMU))
		names_list(&pmus, PMU_FOLDER, sysfs);
	array_each(pmu, &pmus)
		walk_pmu(&walk, *pmu);
	if (kinds & CATALOG_KIND(EVENT_HWMON))
		walk_sensors(&walk);
	if (kinds & CATALOG_KIND(EVENT_VENDOR))
		vendor_each(visit, context);
	if (kinds & CATALOG_KIND(EVENT_TRACEPOINT))
		walk_tracepoints(&walk);
}

enum { LONGEST_COMPARED = 127, MOST_SUGGESTIONS = 3 };

struct search {
	struct str wanted;
	size_t distance; /* of the nearest so far */
	struct names nearest;
};

/* Insertions, deletions and changes of a letter, in any case. */
static size_t edit_distance(struct str a, struct str b)
{
	size_t row[LONGEST_COMPARED + 1];

	if (b.len > LONGEST_COMPARED)
		return SIZE_MAX;
	for (size_t j = 0; j <= b.len; j++)
		row[j] = j;
	for (size_t i = 0; i < a.len; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < b.len; j++) {
			size_t changed = diagonal + (tolower((unsigned char)a.ptr[i]) !=
						     tolower((unsigned char)b.ptr[j]));

			diagonal = row[j + 1];
			row[j + 1] = MIN(changed, MIN(row[j], diagonal) + 1);
		}
	}
	return row[b.len];
}

static void consider(const struct catalog_entry *entry, void *context)
{
	struct search *search = context;
	const char *colon = strchr(entry->name, ':');
	/* A tracepoint is often typed without its system. */
	const char *other = entry->kind == EVENT_TRACEPOINT ? colon + 1 : entry->alias;
	size_t distance = edit_distance(search->wanted, str_of(entry->name));
	size_t other_distance = other ? edit_distance(search->wanted, str_of(other)) : SIZE_MAX;

	distance = MIN(distance, other_distance);
	if (distance < search->distance) {
		names_free(&search->nearest);
		search->distance = distance;
	}
	if (distance == search->distance && search->nearest.count < MOST_SUGGESTIONS)
		array_push(&search->nearest, xstrdup(entry->name));
}

void catalog_suggest(const char *sysfs, struct str name, struct buf *out)
{
	struct search search = { name, .distance = name.len / 4 + 1 };

	catalog_each(sysfs, ~0u, consider, &search);
	for (size_t i = 0; i < search.nearest.count; i++)
		buf_printf(out, "%s%s",
			   !i				  ? "; did you mean "
			   : i + 1 < search.nearest.count ? ", "
							  : " or ",
			   search.nearest.items[i]);
	buf_add_text(out,
		     search.nearest.count ? "?" : "; pmu-list shows the events of this machine");
	names_free(&search.nearest);
}
