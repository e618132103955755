#include "proc/topology.h"

#include <sys/param.h>

#include "base/file.h"
#include "base/num.h"

bool topology_online(const char *sysfs, struct cpuset *online, struct err *err)
{
	SCOPED(buf_free) struct buf list = { 0 };

	if (!file_read(&list, "%s/devices/system/cpu/online", sysfs))
		return fail_errno(err, "cannot read %s/devices/system/cpu/online", sysfs);
	*online = (struct cpuset){ 0 };
	return cpuset_parse(online, buf_str(&list), err);
}

static int read_id(const char *cpu_path, const char *name)
{
	int64_t id = file_read_integer(0, "%s/topology/%s", cpu_path, name);

	return (int)MAX(id, 0);
}

static int read_node(const char *cpu_path)
{
	AUTO_CLOSEDIR DIR *dir = opendir(cpu_path);
	uint64_t node = 0;

	for (struct dirent *entry; dir && (entry = readdir(dir));) {
		struct str name = str_of(entry->d_name);

		if (str_skip(&name, "node") && num_parse_u64(name, &node))
			break;
	}
	return (int)node;
}

struct cpu_place topology_place(const char *sysfs, int cpu)
{
	AUTO_FREE char *path = xasprintf("%s/devices/system/cpu/cpu%d", sysfs, cpu);

	return (struct cpu_place){ cpu, read_id(path, "physical_package_id"),
				   read_id(path, "die_id"), read_id(path, "core_id"),
				   read_node(path) };
}
