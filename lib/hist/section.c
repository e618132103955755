/* The life of a section in an intake: its metadata, and its end. */
#include <time.h>

#include "base/clock.h"
#include "hist/comms.h"
#include "hist/merge.h"
#include "stream/meta.h"

static void open_section(struct intake_section *section)
{
	*section = (struct intake_section){ .sockets = DICT_OF(struct str),
					    .totals = DICT_OF(struct merge_total) };
}

static void free_section(struct intake_section *section)
{
	array_free(&section->pieces);
	array_free(&section->filter_columns);
	array_each(key, &section->field_keys)
		args_key_free(key);
	array_free(&section->field_keys);
	args_key_free(&section->weight_field);
	catalog_free(&section->catalog);
	window_close(&section->window);
	buf_free(&section->host);
	dict_free(&section->sockets);
	buf_free(&section->weight);
	dict_free(&section->totals);
	buf_free(&section->last_keys);
}

void intake_init(struct intake *intake, struct hist *hist)
{
	*intake = (struct intake){ .hist = hist };
	open_section(&intake->section);
}

void intake_free(struct intake *intake)
{
	free_section(&intake->section);
	buf_free(&intake->scratch);
	buf_free(&intake->made_stack);
	buf_free(&intake->last_task);
	for (size_t i = 0; i < COUNT_OF(intake->target_texts); i++)
		buf_free(&intake->target_texts[i]);
	buf_free(&intake->texts);
}

/* Runs that sampled an event at different rates have only its name and unit in common. */
static void take_event(struct hist *hist, struct str line)
{
	struct str name = meta_get(line, "name"), unit = meta_get(line, "unit");
	struct buf *kept = &hist_event(hist, name)->line;

	if (!kept->len) {
		buf_add(kept, line);
	} else if (!str_equal(buf_str(kept), line)) {
		kept->len = 0;
		buf_printf(kept, "#event\tname=%.*s", STR_ARG(name));
		if (unit.ptr)
			buf_printf(kept, "\tunit=%.*s", STR_ARG(unit));
	}
}

static void take_host(struct intake_section *section, struct str line)
{
	struct str name = meta_get(line, "name");

	if (!name.ptr || (section->hosts && str_equal(name, buf_str(&section->host))))
		return;
	section->hosts++;
	section->host.len = 0;
	buf_add(&section->host, name);
}

static void take_cpu(struct intake_section *section, struct str line)
{
	struct str id = meta_get(line, "id"), socket = meta_get(line, "socket");

	if (id.len && socket.len)
		*(struct str *)dict_put(&section->sockets, id, NULL) =
			arena_copy(&section->sockets.arena, socket);
}

static void take_run(struct intake_section *section, struct str line)
{
	AUTO_FREE char *utc = str_dup(meta_get(line, "utc"));
	struct tm parts = { 0 };
	const char *rest = strptime(utc, "%Y-%m-%dT%H:%M:%S", &parts);
	uint64_t time_ns, fraction_ns = 0;

	if (!rest || !num_parse_seconds(meta_get(line, "time"), &time_ns))
		return;
	num_parse_seconds((struct str){ rest, strcspn(rest, "Z") }, &fraction_ns);
	section->utc_minus_time_ns =
		(int64_t)((uint64_t)timegm(&parts) * NS_PER_SECOND + fraction_ns - time_ns);
	section->has_utc = true;
}

bool intake_meta(struct intake *intake, struct str line, struct err *err)
{
	struct intake_section *section = &intake->section;
	struct str name = meta_name(line);

	catalog_take_line(&section->catalog, line);
	if (str_is(name, "event")) {
		take_event(intake->hist, line);
		return true;
	}
	if (str_is(name, "filter")) {
		dict_put(&intake->hist->filters, line, NULL);
		return true;
	}
	if (str_is(name, "host"))
		take_host(section, line);
	else if (str_is(name, "cpu"))
		take_cpu(section, line);
	else if (str_is(name, "run"))
		take_run(section, line);
	else if (str_is(name, "comm"))
		comms_take_line(intake, line);
	else if (!merge_meta(intake, line, err))
		return false;
	quality_take(&intake->hist->quality, line);
	return true;
}

bool intake_close_section(struct intake *intake, struct str end)
{
	intake_flush(intake);
	if (!merge_close_section(intake))
		return false;
	if (intake->section.window.on && !intake->section.window.was_open)
		quality_note(&intake->hist->quality,
			     "the event of --switch-on never came, so nothing was counted");
	quality_close_section(&intake->hist->quality, end, intake->section.samples);
	free_section(&intake->section);
	open_section(&intake->section);
	return true;
}
