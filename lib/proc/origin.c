#include "proc/origin.h"

#include <sys/utsname.h>

#include "base/clock.h"
#include "base/file.h"
#include "stream/meta.h"

static void add_if_known(struct buf *out, const char *key, struct str value)
{
	if (value.len)
		meta_add_text(out, key, value);
}

static void add_utc(struct buf *out, uint64_t utc_ns)
{
	struct timespec utc = clock_timespec(utc_ns);
	struct tm date;
	char text[64];

	strftime(text, sizeof text, "%FT%T", gmtime_r(&utc.tv_sec, &date));
	meta_add_key(out, "utc");
	buf_printf(out, "%s.%09ldZ", text, utc.tv_nsec);
}

void origin_write(const struct origin *origin, struct buf *out)
{
	meta_begin(out, "host");
	add_if_known(out, "name", origin->host);
	add_if_known(out, "arch", origin->arch);
	add_if_known(out, "kernel", origin->kernel);
	if (origin->cpus)
		meta_add_i64(out, "cpus", origin->cpus);
	add_if_known(out, "boot_id", origin->boot_id);
	meta_end(out);
	array_each(place, &origin->topology)
		buf_printf(out, "#cpu\tid=%d\tsocket=%d\tdie=%d\tcore=%d\tnode=%d\n", place->cpu,
			   place->socket, place->die, place->core, place->node);
	meta_begin(out, "run");
	add_if_known(out, "clock", origin->clock);
	if (origin->utc_ns) {
		meta_add_seconds(out, "time", origin->time_ns);
		add_utc(out, origin->utc_ns);
	}
	add_if_known(out, "command", origin->command_line);
	meta_end(out);
}

void origin_quote_words(char *const words[], struct buf *out)
{
	static const char harmless[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";

	for (char *const *word = words; *word; word++) {
		if (word != words)
			buf_add_char(out, ' ');
		if (**word && !(*word)[strspn(*word, harmless)]) {
			buf_add_text(out, *word);
			continue;
		}
		buf_add_char(out, '\'');
		for (struct str rest = str_of(*word), part; str_split(&rest, '\'', &part);) {
			buf_add(out, part);
			buf_add_text(out, rest.ptr ? "'\\''" : "'");
		}
	}
}

static void origin_read_boot_id(struct buf *out)
{
	file_read(out, "/proc/sys/kernel/random/boot_id");
	out->len = str_trim(buf_str(out)).len;
}

void origin_write_local(char *const argv[], const char *clock, uint64_t time_ns, struct buf *out)
{
	struct origin origin = { .clock = str_of(clock),
				 .time_ns = time_ns,
				 .utc_ns = clock_read_ns(CLOCK_REALTIME) };
	SCOPED(buf_free) struct buf boot_id = { 0 };
	SCOPED(buf_free) struct buf command_line = { 0 };
	struct utsname system = { 0 };
	struct cpuset online = { 0 };
	struct err unknown;

	uname(&system);
	origin.host = str_of(system.nodename);
	origin.arch = str_of(system.machine);
	origin.kernel = str_of(system.release);
	origin_read_boot_id(&boot_id);
	origin.boot_id = buf_str(&boot_id);
	origin_quote_words(argv, &command_line);
	origin.command_line = buf_str(&command_line);
	topology_online("/sys", &online, &unknown);
	origin.cpus = cpuset_count(&online);
	cpuset_each(cpu, &online)
		array_push(&origin.topology, topology_place("/sys", cpu));
	origin_write(&origin, out);
	array_free(&origin.topology);
}
