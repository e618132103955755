#include "proc/tasks.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/num.h"

bool tasks_have(const struct tasks *tasks, pid_t id)
{
	array_each(task, tasks)
		if (*task == id)
			return true;
	return false;
}

static bool parse_id(struct str text, pid_t *id)
{
	uint64_t value;

	if (!num_parse_u64(text, &value) || !value || value > INT32_MAX)
		return false;
	*id = (pid_t)value;
	return true;
}

bool tasks_parse(struct tasks *tasks, struct str list, struct err *err)
{
	for (struct str rest = list, item; str_split(&rest, ',', &item);) {
		/* Blanks separate too, so that "$(pidof x)" and "$(pgrep x)" work. */
		do {
			pid_t id;

			if (!parse_id(str_word(&item), &id))
				return fail(err, EINVAL,
					    "\"%.*s\" is not a list of ids, such as 812,907",
					    STR_ARG(list));
			if (!tasks_have(tasks, id))
				array_push(tasks, id);
		} while (str_trim(item).len);
	}
	return true;
}

void tasks_free(struct tasks *tasks)
{
	array_free(tasks);
}

static void list_numbered_entries(struct tasks *out, const char *path)
{
	AUTO_CLOSEDIR DIR *dir = opendir(path);
	pid_t id;

	for (struct dirent *entry; dir && (entry = readdir(dir));)
		if (parse_id(str_of(entry->d_name), &id))
			array_push(out, id);
}

void tasks_list_processes(struct tasks *out)
{
	list_numbered_entries(out, "/proc");
}

void tasks_list_threads(struct tasks *out, pid_t pid)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/task", pid);

	list_numbered_entries(out, path);
}

static struct str nth_word(struct str text, int index)
{
	while (index--)
		str_word(&text);
	return str_word(&text);
}

static uint64_t read_birth_ns(pid_t tid)
{
	enum { START_TIME_AFTER_NAME = 20 };
	SCOPED(buf_free) struct buf stat = { 0 };
	const char *name_end =
		file_read(&stat, "/proc/%d/stat", tid) ? memrchr(stat.data, ')', stat.len) : NULL;
	uint64_t ticks = 0;

	if (name_end)
		num_parse_u64(nth_word(str_between(name_end, stat.data + stat.len),
				       START_TIME_AFTER_NAME),
			      &ticks);
	uint64_t now_ns = clock_now_ns();
	/* The kernel counts from boot, time spent suspended included. */
	uint64_t age_ns = clock_read_ns(CLOCK_BOOTTIME) -
			  ticks * (NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));

	return age_ns < now_ns ? now_ns - age_ns : 0;
}

bool tasks_read_facts(pid_t tid, struct task_facts *facts)
{
	SCOPED(buf_free) struct buf status = { 0 };
	uint64_t uid = 0;

	if (!file_read(&status, "/proc/%d/status", tid))
		return false;
	*facts = (struct task_facts){ .born_ns = read_birth_ns(tid) };
	for (struct str rest = buf_str(&status), line; str_split(&rest, '\n', &line);) {
		if (str_skip(&line, "Tgid:") && parse_id(str_trim(line), &facts->pid))
			facts->inner_pid = facts->pid;
		else if (str_skip(&line, "PPid:"))
			parse_id(str_trim(line), &facts->parent_pid);
		else if (str_skip(&line, "Uid:"))
			num_parse_u64(nth_word(line, 1), &uid);
		else if (str_skip(&line, "NStgid:"))
			while (parse_id(str_word(&line), &facts->inner_pid))
				continue;
	}
	facts->uid = (uid_t)uid;
	return facts->pid;
}

void tasks_list_family(struct tasks *out, pid_t child)
{
	SCOPED(tasks_free) struct tasks all = { 0 };
	ARRAY(struct task_facts) kin = { 0 };
	struct task_facts facts;
	size_t next = out->count;

	array_push(out, child);
	/* /proc may be that of another pid namespace, whose numbers are not ours. */
	if (!tasks_read_facts(child, &facts) || facts.parent_pid != getpid())
		return;
	pid_t session = getsid(child);

	tasks_list_processes(&all);
	array_each(pid, &all)
		if (*pid != child && getsid(*pid) == session && tasks_read_facts(*pid, &facts))
			array_push(&kin, facts);
	for (; next < out->count; next++)
		array_each(each, &kin)
			if (each->parent_pid == out->items[next])
				array_push(out, each->pid);
	array_free(&kin);
}

pid_t tasks_process_of(pid_t tid)
{
	struct task_facts facts;

	return tasks_read_facts(tid, &facts) ? facts.pid : 0;
}

bool tasks_read_comm(pid_t tid, struct buf *out)
{
	if (!file_read(out, "/proc/%d/comm", tid) || !out->len)
		return false;
	out->len--; /* the kernel's newline; the name may hold others */
	return true;
}
