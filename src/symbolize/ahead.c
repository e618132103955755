#include "ahead.h"

#include "base/clock.h"
#include "base/num.h"
#include "metadata.h"
#include "stream/meta.h"

/* The source needs about 100 ms to notice that a file has gone. A stream whose clock is not ours
 * gets longer, since a stored one that merely stalls must not be taken for live. */
enum { LOCAL_PATIENCE_MS = 400, PATIENCE_MS = 1500, LOCAL_LAG_MS = 3000 };

static void see_late_function(struct ahead *ahead, uint64_t pid, struct str line)
{
	struct late_batch *batch = late_open_batch(&ahead->late, pid);
	struct late_function function = { .line_number = ahead->peek.lines.number };

	if (given_parse(line, &batch->texts, &function.given))
		array_push(&batch->functions, function);
}

/* Malformed lines are passed over: they are reported when the stream itself gets there. */
static void see_metadata(struct section *section, struct str line)
{
	struct ahead *ahead = &section->ahead;
	struct str name = meta_name(line);
	uint64_t pid = 0;
	bool has_pid = metadata_pid(meta_get(line, "pid"), &pid);

	if (str_is(name, "end") || str_is(name, "error") || str_is(name, "pmupipe") ||
	    str_is(name, "fields"))
		ahead->at_end = true;
	else if (str_is(name, "sym") && meta_get(line, "file").ptr)
		metadata_take_file_function(section, line, ahead->peek.lines.number);
	else if (str_is(name, "nameless"))
		lacks_take_nameless(&section->lacks, line);
	else if (!has_pid)
		return;
	else if (str_is(name, "sym") && metadata_is_late(line))
		see_late_function(ahead, pid, line);
	else if (str_is(name, "pending"))
		late_open_batch(&ahead->late, pid);
	else if (str_is(name, "exit") || str_is(name, "exec") || str_is(name, "fork"))
		late_end_batch(&ahead->late, pid, ahead->peek.lines.number);
}

/* Goes through all the lines that have been read. */
static void scan(struct section *section)
{
	struct ahead *ahead = &section->ahead;
	struct fields *fields = &ahead->peek.fields;
	int time_column = section->layout.time;
	struct str time = { 0 };

	while (!ahead->at_end && lines_take(&ahead->peek.lines, fields)) {
		if (*fields->line.ptr == '#')
			see_metadata(section, fields->line);
		else if (time_column >= 0 && fields->count > (size_t)time_column)
			time = fields_get(fields, time_column);
	}
	num_parse_seconds(time, &ahead->time_ns);
}

static void begin(struct section *section)
{
	struct ahead *ahead = &section->ahead;
	uint64_t time_ns = section_time_ns(section);

	if (ahead->at_end)
		return;
	peek_catch_up(&ahead->peek);
	if (time_ns != UINT64_MAX && time_ns > ahead->time_ns)
		ahead->time_ns = time_ns;
	scan(section);
}

static enum peek_result step(struct section *section, int timeout_ms)
{
	enum peek_result result = peek_fill(&section->ahead.peek, timeout_ms);

	section->ahead.at_end |= result == PEEK_END;
	scan(section);
	return result;
}

/* A span of our time, over which the stream's time is watched. */
struct watch {
	uint64_t stream_start_ns, length_ns, end_ns;
};

static struct watch watch_begin(const struct ahead *ahead)
{
	uint64_t now_ns = clock_now_ns();
	bool is_local = now_ns - ahead->time_ns < LOCAL_LAG_MS * NS_PER_MS;
	uint64_t length_ns = (is_local ? LOCAL_PATIENCE_MS : PATIENCE_MS) * NS_PER_MS;

	return (struct watch){ ahead->time_ns, length_ns, now_ns + length_ns };
}

/* A stored stream, or a backlog, passes much faster than time does, and is read to its end: the
 * file may have vanished long after this sample. A live one will not bring the names any more. */
static bool step_unless_live(struct section *section, struct watch *watch)
{
	struct ahead *ahead = &section->ahead;
	uint64_t now_ns = clock_now_ns();

	if (now_ns < watch->end_ns) {
		step(section, (int)((watch->end_ns - now_ns) / NS_PER_MS) + 1);
		return true;
	}
	if (ahead->time_ns > watch->stream_start_ns + 2 * watch->length_ns) {
		*watch = watch_begin(ahead);
		return true;
	}
	/* Input that is there at once is not live either, however densely it was sampled. */
	if (step(section, 0) != PEEK_IDLE)
		return true;
	ahead->gave_up_line = ahead->peek.lines.number;
	return false;
}

void ahead_await_file(struct section *section, struct file *file, uint64_t offset)
{
	struct ahead *ahead = &section->ahead;
	/* One wait serves all the lines that it has held up, or the delays would add up. */
	bool has_waited = section->input->reader.lines.number <= ahead->gave_up_line;

	begin(section);
	struct watch watch = watch_begin(ahead);

	while (!given_find(&file->names->given, offset)) {
		if (ahead->at_end || lacks_nameless_cause(&section->lacks, file->dso) ||
		    !(has_waited ? step(section, 0) == PEEK_MORE
				 : step_unless_live(section, &watch))) {
			file->names->awaited = true;
			return;
		}
	}
}

struct late_batch *ahead_await_process(struct section *section, uint64_t pid)
{
	struct ahead *ahead = &section->ahead;

	begin(section);
	while (!ahead->at_end && !late_is_complete(&ahead->late, pid))
		step(section, -1);
	return late_take(&ahead->late, pid);
}

void ahead_clear(struct ahead *ahead)
{
	peek_forget(&ahead->peek);
	late_free(&ahead->late);
	ahead->at_end = ahead->is_import = false;
	ahead->time_ns = ahead->gave_up_line = 0;
}
