#include "event/tool.h"

#include <unistd.h>

#include "base/dict.h"
#include "base/file.h"
#include "proc/topology.h"

static int64_t count_places(const char *sysfs, const struct cpuset *online, enum tool_event tool)
{
	SCOPED(dict_free) struct dict places = { 0 };

	cpuset_each(cpu, online) {
		struct cpu_place place = topology_place(sysfs, cpu);
		int key[] = { place.socket, tool == TOOL_NUM_PACKAGES ? 0 : place.die,
			      tool == TOOL_NUM_CORES ? place.core : 0 };

		dict_put(&places, (struct str){ (const char *)key, sizeof key }, NULL);
	}
	return (int64_t)places.values.count;
}

static bool count_present(const char *sysfs, int64_t *value)
{
	SCOPED(buf_free) struct buf list = { 0 };
	struct cpuset present = { 0 };
	struct err unknown;

	if (!file_read(&list, "%s/devices/system/cpu/present", sysfs) ||
	    !cpuset_parse(&present, buf_str(&list), &unknown))
		return false;
	*value = cpuset_count(&present);
	return true;
}

bool tool_read_fact(const char *sysfs, enum tool_event tool, int64_t *value)
{
	struct cpuset online;
	struct err unknown;

	if (tool == TOOL_NUM_CPUS)
		return count_present(sysfs, value);
	if (tool == TOOL_HAS_PMEM) {
		AUTO_FREE char *table = xasprintf("%s/firmware/acpi/tables/NFIT", sysfs);

		*value = access(table, F_OK) == 0;
		return true;
	}
	if (!topology_online(sysfs, &online, &unknown))
		return false;
	if (tool == TOOL_NUM_CPUS_ONLINE)
		*value = cpuset_count(&online);
	else if (tool == TOOL_SMT_ON)
		*value = cpuset_count(&online) > count_places(sysfs, &online, TOOL_NUM_CORES);
	else
		*value = count_places(sysfs, &online, tool);
	return true;
}
