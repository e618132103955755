#include "event/vendor.h"

#include <dlfcn.h>
#include <errno.h>

/* The library's copy of the kernel's header would clash with the original. */
#define __PERFMON_PERF_EVENT_H__
#include <perfmon/pfmlib_perf_event.h>

#include "base/file.h"
#include "event/pmu.h"

#define FUNCTIONS(X)                 \
	X(pfm_initialize)            \
	X(pfm_strerror)              \
	X(pfm_get_os_event_encoding) \
	X(pfm_get_pmu_info)          \
	X(pfm_get_event_next)        \
	X(pfm_get_event_info)        \
	X(pfm_get_event_attr_info)

/* The library keeps its state for the whole process, and so do we. */
static struct {
#define DECLARE(name) typeof(name) *(name);
	FUNCTIONS(DECLARE)
	bool ready;
} library;

bool vendor_load(struct err *err)
{
	if (library.ready)
		return true;
	void *handle = dlopen("libpfm.so.4", RTLD_LAZY);
	bool whole = handle;

#define RESOLVE(name) whole = whole && (library.name = dlsym(handle, #name));
	FUNCTIONS(RESOLVE)
	if (!whole)
		return fail(err, ENOENT, "vendor events need libpfm4: apt-get install libpfm4");
	int result = library.pfm_initialize();

	library.ready = result == PFM_SUCCESS;
	return library.ready ||
	       fail(err, ENODEV, "libpfm4 cannot start: %s", library.pfm_strerror(result));
}

/* NULL if there is none. The last answer is kept, since a list asks the same for each event. */
static const char *pmu_of_type(const char *sysfs, uint32_t type)
{
	static char *question, *answer;
	AUTO_FREE char *asked = xasprintf("%u %s", type, sysfs);
	SCOPED(names_free) struct names pmus = { 0 };

	if (question && strcmp(question, asked) == 0)
		return answer;
	free(question);
	free(answer);
	question = xstrdup(asked);
	answer = NULL;
	names_list(&pmus, PMU_FOLDER, sysfs);
	array_each(pmu, &pmus)
		if (!answer && file_read_integer(-1, PMU_FOLDER "/%s/type", sysfs, *pmu) == type)
			answer = xstrdup(*pmu);
	return answer;
}

/* The library gives the type of the PMU that it means; sysfs knows that PMU's CPUs. */
static struct event_part *add_part_of_type(const char *sysfs, struct event *event, uint32_t type)
{
	const char *pmu = pmu_of_type(sysfs, type);

	if (pmu)
		return pmu_add_part(sysfs, pmu, event);
	event_add_part(event, type, 0);
	return array_last(&event->parts);
}

enum lookup vendor_add_event(const char *sysfs, struct events *events, struct str name,
			     struct err *err)
{
	AUTO_FREE char *text = str_dup(name);
	struct perf_event_attr attr = { 0 };
	pfm_perf_encode_arg_t encoding = { .attr = &attr, .size = sizeof encoding };
	struct err absent;

	if (!vendor_load(&absent))
		return LOOKUP_UNKNOWN;
	int result = library.pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3 | PFM_PLMH,
						       PFM_OS_PERF_EVENT_EXT, &encoding);

	if (result == PFM_ERR_NOTFOUND)
		return LOOKUP_UNKNOWN;
	if (result != PFM_SUCCESS)
		return fail(err, EINVAL, "%s: libpfm4 says: %s", text,
			    library.pfm_strerror(result));
	struct event *event = events_append(events, EVENT_VENDOR, name);

	event->modes_given = attr.exclude_user || attr.exclude_kernel;
	/* The library's own defaults would make it count less than our other events do. */
	if (!event->modes_given)
		attr.exclude_hv = 0;
	if (!attr.precise_ip && !strstr(text, ":mh"))
		attr.exclude_guest = 0;
	add_part_of_type(sysfs, event, attr.type)->attr = attr;
	return LOOKUP_FOUND;
}

static void visit_event(const pfm_pmu_info_t *pmu, int index, catalog_visitor *visit, void *context)
{
	pfm_event_info_t event = { .size = sizeof event };
	bool has_masks = false;

	if (library.pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, &event) != PFM_SUCCESS)
		return;
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof mask };

		if (library.pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT_EXT, &mask) !=
			    PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		AUTO_FREE char *name = xasprintf("%s::%s:%s", pmu->name, event.name, mask.name);

		visit(&(struct catalog_entry){ name, name + strlen(pmu->name) + 2, pmu->name, NULL,
					       mask.desc, EVENT_VENDOR },
		      context);
		has_masks = true;
	}
	AUTO_FREE char *name = xasprintf("%s::%s", pmu->name, event.name);

	if (!has_masks)
		visit(&(struct catalog_entry){ name, event.name, pmu->name, NULL, event.desc,
					       EVENT_VENDOR },
		      context);
}

void vendor_each(catalog_visitor *visit, void *context)
{
	struct err absent;

	if (!vendor_load(&absent))
		return;
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof pmu };

		if (library.pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    pmu.type == PFM_PMU_TYPE_OS_GENERIC)
			continue;
		for (int index = pmu.first_event; index >= 0;
		     index = library.pfm_get_event_next(index))
			visit_event(&pmu, index, visit, context);
	}
}
