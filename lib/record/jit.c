#include "record/jit.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/idmap.h"
#include "base/num.h"
#include "binary/elffile.h"
#include "proc/tasks.h"
#include "record/jitdump.h"
#include "record/reach.h"
#include "stream/meta.h"

struct jit {
	int32_t pid, inner_pid; /* the second as the process itself knows it */
	uid_t owner;
	uint64_t born_ns;
	const struct transcript_setup *setup;
	struct buf *out;

	int tmp_fd; /* the process's /tmp, until the map is found */
	int dump_fd;
	struct perfmap map;
	uint64_t batch, read_ns; /* of the last look at the map */

	bool was_hit, pending;
	struct idmap hits; /* the addresses of a pending process, as a set */
	bool refused_owner; /* of a map or a dump */
};

static const struct runtime {
	const char *file_prefix, *advice;
} runtimes[] = {
	{ "libjvm.so",
	  "run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or jcmd PID Compiler.perfmap first" },
	{ "libnode.so", "run node with --perf-basic-prof" },
	{ "node", "run node with --perf-basic-prof" },
	{ "libcoreclr.so", "set DOTNET_PerfMapEnabled=1" },
	{ "beam.smp", "run erl with +JPperf true" },
	{ "libruby", "run ruby with --yjit-perf" },
	{ "libjulia", "set ENABLE_JITPROFILING=1" },
};

const char *jit_advice_for(struct str path)
{
	for (size_t i = 0; i < COUNT_OF(runtimes); i++)
		if (str_starts(str_basename(path), runtimes[i].file_prefix))
			return runtimes[i].advice;
	return NULL;
}

bool jit_is_dump(struct str path)
{
	return str_starts(str_basename(path), "jit-") && str_ends(path, ".dump");
}

static void make_pending(struct jit *jit)
{
	if (jit->pending)
		return;
	jit->pending = true;
	meta_begin(jit->out, "pending");
	meta_add_i64(jit->out, "pid", jit->pid);
	meta_end(jit->out);
}

static bool dumps_map_at_exit(int32_t pid)
{
	static const char flag[] = "-XX:+DumpPerfMapAtExit";
	SCOPED(buf_free) struct buf text = { 0 };

	/* JAVA_TOOL_OPTIONS may hold it too. */
	return (file_read(&text, "/proc/%d/cmdline", pid) &&
		memmem(text.data, text.len, flag, strlen(flag))) ||
	       (file_read(&text, "/proc/%d/environ", pid) &&
		memmem(text.data, text.len, flag, strlen(flag)));
}

struct jit *jit_open(int32_t pid, uint64_t time_ns, const struct transcript_setup *setup,
		     struct buf *out)
{
	struct jit *jit = xmalloc(sizeof *jit);
	struct task_facts facts;

	/* For a process that we cannot ask, allow it a while between opening its map and mapping
	 * code. */
	*jit = (struct jit){ pid,	   pid,
			     geteuid(),	   time_ns > NS_PER_SECOND ? time_ns - NS_PER_SECOND : 0,
			     setup,	   out,
			     .tmp_fd = -1, .dump_fd = -1,
			     .map.fd = -1 };
	if (setup->source == TRANSCRIPT_LIVE && tasks_read_facts(pid, &facts)) {
		jit->inner_pid = facts.inner_pid;
		jit->owner = facts.uid;
		jit->born_ns = facts.born_ns;
		AUTO_CLOSE int root = reach_root(pid);

		jit->tmp_fd = openat(root, "tmp", O_PATH | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW);
		if (dumps_map_at_exit(pid))
			make_pending(jit);
	}
	if (jit->tmp_fd < 0 && jit->inner_pid == pid && setup->source != TRANSCRIPT_FOREIGN)
		jit->tmp_fd = open("/tmp", O_PATH | O_CLOEXEC);
	jit->read_ns = jit->born_ns;
	return jit;
}

/* When the file was last written, on the records' clock; 0 if that cannot be known. */
static uint64_t written_ns(const struct jit *jit, const struct stat *status)
{
	int64_t utc_ns = status->st_mtim.tv_sec * (int64_t)NS_PER_SECOND + status->st_mtim.tv_nsec;

	if (!jit->setup->utc_offset_ns)
		return 0;
	return utc_ns > jit->setup->utc_offset_ns ? (uint64_t)(utc_ns - jit->setup->utc_offset_ns)
						  : 1;
}

/* Anyone can plant a file in /tmp, and an earlier process with this id may have left one. */
static int keep_if_genuine(struct jit *jit, int fd)
{
	const uint64_t timestamp_grain_ns = 20 * NS_PER_MS;
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0 ||
	    (written_ns(jit, &status) &&
	     written_ns(jit, &status) + timestamp_grain_ns < jit->born_ns)) {
		file_close(&fd);
	} else if (status.st_uid && status.st_uid != jit->owner && !jit->setup->trusts_any_owner) {
		jit->refused_owner = true;
		file_close(&fd);
	}
	return fd;
}

void jit_use_dump(struct jit *jit, const char *path)
{
	if (jit->dump_fd >= 0 || jit->setup->source == TRANSCRIPT_FOREIGN)
		return;
	AUTO_CLOSE int root = jit->setup->source == TRANSCRIPT_LIVE ? reach_root(jit->pid) : -1;

	jit->dump_fd = keep_if_genuine(jit, elffile_open(root >= 0 ? root : AT_FDCWD, path));
	/* Runtimes buffer a dump until they end; read sooner, it could name dead code. */
	if (jit->dump_fd >= 0)
		make_pending(jit);
}

static void read_map(struct jit *jit)
{
	uint64_t now_ns = clock_now_ns();
	struct stat status;

	if (jit->map.fd < 0 && jit->tmp_fd >= 0) {
		AUTO_FREE char *name = xasprintf("perf-%d.map", jit->inner_pid);

		jit->map.fd = keep_if_genuine(jit, elffile_open(jit->tmp_fd, name));
	}
	if (jit->map.fd < 0 || fstat(jit->map.fd, &status) < 0)
		return;
	file_close(&jit->tmp_fd);
	perfmap_read(&jit->map, jit->read_ns, written_ns(jit, &status));
	jit->read_ns = now_ns;
}

static void write_symbol(const struct jit *jit, const struct jit_symbol *symbol, uint64_t since_ns)
{
	meta_begin(jit->out, "sym");
	meta_add_i64(jit->out, "pid", jit->pid);
	meta_add_hex(jit->out, "start", symbol->start);
	meta_add_hex(jit->out, "size", symbol->size);
	if (jit->pending)
		meta_add_u64(jit->out, "late", 1);
	if (since_ns)
		meta_add_seconds(jit->out, "since", since_ns);
	meta_add_text(jit->out, "name", symbol->name);
	meta_end(jit->out);
}

static void name_from_map(struct jit *jit, uint64_t address, uint64_t time_ns)
{
	struct jit_symbol symbol;

	if (jit->map.fd >= 0 && perfmap_find(&jit->map, address, time_ns, &symbol) == PERFMAP_NEW)
		write_symbol(jit, &symbol, 0);
}

void jit_hit(struct jit *jit, uint64_t address, uint64_t time_ns, uint64_t batch)
{
	if (jit->pending) {
		idmap_put(&jit->hits, address, jit);
	} else {
		if (!jit->was_hit || batch != jit->batch)
			read_map(jit);
		jit->batch = batch;
		name_from_map(jit, address, time_ns);
	}
	jit->was_hit = true;
}

struct replay {
	const struct jit *jit;
	struct ranges gaps; /* between the addresses that were hit */
};

static void write_if_hit(const struct jit_symbol *symbol, uint64_t time_ns, void *context)
{
	const struct replay *replay = context;
	const struct range *gap = ranges_find(&replay->gaps, symbol->start);

	if (symbol->name.len && (!gap || gap->end - symbol->start < symbol->size))
		write_symbol(replay->jit, symbol, replay->jit->setup->monotonic ? time_ns : 0);
}

static bool name_from_dump(const struct jit *jit)
{
	struct replay replay = { jit };

	ranges_insert(&replay.gaps, (struct range){ 0, UINT64_MAX });
	idmap_each(hit, &jit->hits)
		ranges_remove(&replay.gaps, hit->id, hit->id + 1);
	bool is_dump = jitdump_read(jit->dump_fd, write_if_hit, &replay);

	ranges_free(&replay.gaps);
	return is_dump;
}

enum jit_lack jit_close(struct jit *jit)
{
	bool dumped = jit->hits.count && jit->dump_fd >= 0 && name_from_dump(jit);

	if (jit->hits.count && !dumped) {
		read_map(jit);
		idmap_each(hit, &jit->hits)
			name_from_map(jit, hit->id, UINT64_MAX);
	}
	enum jit_lack lack = JIT_LACKS_NOTHING;

	if (jit->was_hit && !dumped && jit->map.fd < 0)
		lack = jit->refused_owner ? JIT_STRANGERS_MAP : JIT_NO_MAP;
	file_close(&jit->tmp_fd);
	file_close(&jit->dump_fd);
	file_close(&jit->map.fd);
	perfmap_free(&jit->map);
	idmap_free(&jit->hits);
	free(jit);
	return lack;
}
