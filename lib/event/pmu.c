#include "event/pmu.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

enum { CORE_TYPE_SHIFT = 32 };

static int compare_names(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

void names_sort(struct names *names)
{
	array_sort(names, compare_names);
}

void names_list(struct names *out, const char *path_format, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof path, path_format, args);
	va_end(args);
	AUTO_CLOSEDIR DIR *dir = opendir(path);

	for (struct dirent *entry; dir && (entry = readdir(dir));)
		if (entry->d_name[0] != '.')
			array_push(out, xstrdup(entry->d_name));
	names_sort(out);
}

void names_free(struct names *names)
{
	array_each(name, names)
		free(*name);
	array_free(names);
}

bool pmu_is_core(const char *sysfs, const char *pmu)
{
	AUTO_FREE char *cpus = xasprintf(PMU_FOLDER "/%s/cpus", sysfs, pmu);

	return strcmp(pmu, "cpu") == 0 || access(cpus, F_OK) == 0;
}

const struct names *pmu_cores(const char *sysfs)
{
	/* Kept, because each generic event asks, and a server has a hundred PMUs to look through.
	 */
	static struct names cores;
	static char *listed_in;
	SCOPED(names_free) struct names all = { 0 };

	if (listed_in && strcmp(listed_in, sysfs) == 0)
		return &cores;
	free(listed_in);
	listed_in = xstrdup(sysfs);
	names_free(&cores);
	names_list(&all, PMU_FOLDER, sysfs);
	array_each(pmu, &all)
		if (pmu_is_core(sysfs, *pmu))
			array_push(&cores, xstrdup(*pmu));
	return &cores;
}

bool pmu_has_core(const char *sysfs)
{
	return pmu_cores(sysfs)->count;
}

static bool read_cpus(const char *sysfs, const char *pmu, const char *file, struct cpuset *cpus)
{
	SCOPED(buf_free) struct buf list = { 0 };
	struct err empty; /* as it is when all of them are offline */

	if (!file_read(&list, PMU_FOLDER "/%s/%s", sysfs, pmu, file))
		return false;
	cpuset_parse(cpus, buf_str(&list), &empty);
	return true;
}

struct event_part *pmu_add_part(const char *sysfs, const char *pmu, struct event *event)
{
	int64_t type = file_read_integer(-1, PMU_FOLDER "/%s/type", sysfs, pmu);

	if (type < 0)
		return NULL;
	struct event_part part = { .attr.type = (uint32_t)type, .pmu = xstrdup(pmu) };

	if (!pmu_is_core(sysfs, pmu))
		part.reach =
			read_cpus(sysfs, pmu, "cpumask", &part.cpus) ? PART_UNCORE : PART_ANYWHERE;
	else if (pmu_cores(sysfs)->count > 1 && read_cpus(sysfs, pmu, "cpus", &part.cpus))
		part.reach = PART_CORE_TYPE;
	array_push(&event->parts, part);
	return array_last(&event->parts);
}

void pmu_aim_part(struct event_part *part, uint32_t type, uint64_t config)
{
	part->attr.config = config;
	if (type == PERF_TYPE_RAW)
		return;
	if (part->reach == PART_CORE_TYPE)
		part->attr.config |= (uint64_t)part->attr.type << CORE_TYPE_SHIFT;
	part->attr.type = type;
}

void pmu_add_core_parts(const char *sysfs, uint32_t type, uint64_t config, struct event *event)
{
	const struct names *cores = pmu_cores(sysfs);

	for (size_t i = 0; cores->count > 1 && i < cores->count; i++) {
		struct event_part *part = pmu_add_part(sysfs, cores->items[i], event);

		if (part)
			pmu_aim_part(part, type, config);
	}
	if (!event->parts.count)
		event_add_part(event, type, config);
}

struct str pmu_family(const char *pmu)
{
	struct str family = str_of(pmu);

	while (family.len && isdigit((unsigned char)family.ptr[family.len - 1]))
		family.len--;
	if (!str_ends(family, "_") || family.len == strlen(pmu))
		return str_of(pmu);
	family.len--;
	return family;
}

static bool goes_by(const char *sysfs, const char *pmu, const char *wanted)
{
	struct str family = pmu_family(pmu), short_name = str_of(pmu), short_family = family;

	str_skip(&short_name, "uncore_");
	str_skip(&short_family, "uncore_");
	return str_is(family, wanted) || str_is(short_family, wanted) ||
	       str_is(short_name, wanted) || fnmatch(wanted, pmu, 0) == 0 ||
	       (strcmp(wanted, "cpu") == 0 && pmu_is_core(sysfs, pmu));
}

void pmu_list_named(const char *sysfs, const char *wanted, struct names *out)
{
	SCOPED(names_free) struct names all = { 0 };

	if (file_read_integer(-1, PMU_FOLDER "/%s/type", sysfs, wanted) >= 0) {
		array_push(out, xstrdup(wanted));
		return;
	}
	names_list(&all, PMU_FOLDER, sysfs);
	array_each(pmu, &all)
		if (goes_by(sysfs, *pmu, wanted))
			array_push(out, xstrdup(*pmu));
}

bool pmu_read_event(const char *sysfs, const char *pmu, struct str name, const char *suffix,
		    struct buf *out)
{
	AUTO_FREE char *lower = str_dup(name);

	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	/* Files with a dot are the attributes of an event. */
	if (!name.len || strpbrk(lower, "./") ||
	    (!file_read(out, PMU_FOLDER "/%s/events/%.*s%s", sysfs, pmu, STR_ARG(name), suffix) &&
	     !file_read(out, PMU_FOLDER "/%s/events/%s%s", sysfs, pmu, lower, suffix)))
		return false;
	out->len = str_trim(buf_str(out)).len;
	return true;
}
