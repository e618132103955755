#include "common/target.h"

#include "common/stage.h"
#include "proc/topology.h"

bool target_take_option(struct target *target, int id, const struct opt_parser *parser)
{
	struct err err;
	bool good = true;

	switch (id) {
	case 'a':
		target->all_cpus = true;
		break;
	case 'C':
		target->cpus_given = true;
		good = cpuset_parse(&target->cpus, str_of(parser->arg), &err);
		break;
	case 'p':
		good = tasks_parse(&target->pids, str_of(parser->arg), &err);
		break;
	case 't':
		good = tasks_parse(&target->tids, str_of(parser->arg), &err);
		break;
	case 'i':
		target->no_inherit = true;
		break;
	default:
		return false;
	}
	if (!good)
		stage_usage("-%c: %s", id, err.text);
	return true;
}

static void settle_cpus(struct target *target)
{
	struct err err;

	if (!topology_online("/sys", &target->online, &err))
		stage_die(&err);
	if (!target->cpus_given)
		target->cpus = target->online;
	cpuset_each(cpu, &target->cpus) {
		if (cpuset_has(&target->online, cpu))
			continue;
		SCOPED(buf_free) struct buf online = { 0 };

		cpuset_format(&target->online, &online);
		stage_usage("-C: CPU %d is not online; these are: %s", cpu, buf_text(&online));
	}
}

static void check_tasks(const struct target *target)
{
	array_each(pid, &target->pids) {
		pid_t process = tasks_process_of(*pid);

		if (!process)
			stage_fail(STATUS_FAILURE, "-p: there is no process %d", *pid);
		if (process != *pid)
			stage_usage("-p: %d is a thread of process %d; use -t %d or -p %d", *pid,
				    process, *pid, process);
	}
	array_each(tid, &target->tids)
		if (!tasks_process_of(*tid))
			stage_fail(STATUS_FAILURE, "-t: there is no thread %d", *tid);
}

void target_settle(struct target *target, char **operands)
{
	bool has_tasks = target->pids.count || target->tids.count;

	if (has_tasks && target->all_cpus)
		stage_usage("-a cannot be combined with -p or -t");
	target->command = operands[0] ? operands : NULL;
	if (has_tasks)
		target->kind = TARGET_TASKS;
	else
		target->kind = target->command && !target->all_cpus ? TARGET_COMMAND : TARGET_CPUS;
	if (target->kind == TARGET_CPUS && target->no_inherit)
		stage_usage("-i needs a command, -p or -t as the target: a CPU has no children");
	settle_cpus(target);
	check_tasks(target);
}
