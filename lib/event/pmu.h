/* The PMUs that the kernel describes in sysfs, with their formats and named events. */
#pragma once
#include "event/event.h"

#define PMU_FOLDER "%s/bus/event_source/devices"

struct names {
	ARRAY(char *);
};

/* Appends the entries of the folder at the formatted path, in natural order. */
void names_list(struct names *out, const char *path_format, ...) PRINTF_LIKE(2);
/* With numbers in their order. */
void names_sort(struct names *names);
void names_free(struct names *names);

/* The PMUs of the CPU's cores: none, one, or one for each core type. Valid until a call with
 * another sysfs. */
const struct names *pmu_cores(const char *sysfs);
bool pmu_has_core(const char *sysfs);
bool pmu_is_core(const char *sysfs, const char *pmu);
/* uncore_imc for uncore_imc_3. */
struct str pmu_family(const char *pmu);
/* Appends the PMU of this name or, failing that, those of this family or glob. */
void pmu_list_named(const char *sysfs, const char *wanted, struct names *out);
/* Replaces the contents of out with a named event's terms, or with the attribute that has this
 * suffix, such as ".unit". False if there is none. */
bool pmu_read_event(const char *sysfs, const char *pmu, struct str name, const char *suffix,
		    struct buf *out);

/* Appends a part that has the PMU's type and CPUs, and returns it; NULL if there is no such PMU. */
struct event_part *pmu_add_part(const char *sysfs, const char *pmu, struct event *event);
/* Makes such a part, of a core PMU, count a generic hardware, cache or raw event. */
void pmu_aim_part(struct event_part *part, uint32_t type, uint64_t config);
/* Appends a part for each core type, for a generic hardware, cache or raw event. */
void pmu_add_core_parts(const char *sysfs, uint32_t type, uint64_t config, struct event *event);
