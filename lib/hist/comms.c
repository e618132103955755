#include "hist/comms.h"

#include <sys/param.h>

#include "stream/meta.h"

static const char *const id_keys[] = { "pid", "tid" };

void comms_bind(struct intake *intake)
{
	struct intake_section *section = &intake->section;
	const int columns[] = { section->at.pid, section->at.tid, section->at.host };
	struct hist *hist = intake->hist;

	hist->keyed_by.pid = hist_find_key(hist->spec, "pid") >= 0;
	hist->keyed_by.tid = hist_find_key(hist->spec, "tid") >= 0;
	hist->keyed_by.host = hist_find_key(hist->spec, "host") >= 0;
	section->first_of_task = section->last_of_task = section->at.comm;
	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		if (columns[i] == INTAKE_NO_COLUMN)
			continue;
		section->first_of_task = MIN(section->first_of_task, columns[i]);
		section->last_of_task = MAX(section->last_of_task, columns[i]);
	}
}

static void remember(struct intake *intake, const char *key, struct str id, struct str host,
		     struct str name, bool of_other_thread)
{
	struct buf *identity = &intake->scratch;
	bool added;

	if (!id.len || !name.len)
		return;
	identity->len = 0;
	meta_add_key(identity, key);
	buf_add(identity, id);
	if (intake->hist->keyed_by.host) {
		meta_add_key(identity, "host");
		buf_add(identity, host.ptr ? host : buf_str(&intake->section.host));
	}
	struct hist_comm *comm = dict_put(&intake->hist->comms, buf_str(identity), &added);

	comm->age = 0;
	if (of_other_thread && !added && !comm->of_other_thread)
		return;
	comm->of_other_thread = of_other_thread;
	comm->name.len = 0;
	buf_add(&comm->name, name);
}

static struct str field_if_any(const struct fields *fields, int column)
{
	return column == INTAKE_NO_COLUMN ? (struct str){ 0 } : fields_get(fields, column);
}

/* Whether the record just before, in this batch, has said the same. */
static bool repeats(struct intake *intake, const struct fields *fields)
{
	struct str span =
		fields_span(fields, intake->section.first_of_task, intake->section.last_of_task);

	if (intake->waiting && str_equal(span, buf_str(&intake->last_task)))
		return true;
	intake->last_task.len = 0;
	buf_add(&intake->last_task, span);
	return false;
}

void comms_take_record(struct intake *intake, const struct fields *fields)
{
	if (repeats(intake, fields))
		return;
	const struct intake_section *section = &intake->section;
	struct str pid = field_if_any(fields, section->at.pid),
		   tid = field_if_any(fields, section->at.tid),
		   host = field_if_any(fields, section->at.host),
		   name = fields_get(fields, section->at.comm);

	if (intake->hist->keyed_by.pid)
		remember(intake, "pid", pid, host, name, tid.len && !str_equal(pid, tid));
	if (intake->hist->keyed_by.tid)
		remember(intake, "tid", tid, host, name, false);
}

void comms_take_line(struct intake *intake, struct str line)
{
	comms_bind(intake);
	for (size_t i = 0; i < COUNT_OF(id_keys); i++)
		if (hist_find_key(intake->hist->spec, id_keys[i]) >= 0)
			remember(intake, id_keys[i], meta_get(line, id_keys[i]),
				 meta_get(line, "host"), meta_get(line, "name"),
				 meta_get(line, "thread").ptr);
}

void comms_write(const struct hist *hist, struct buf *out)
{
	dict_each(struct hist_comm, comm, &hist->comms) {
		meta_begin(out, "comm");
		buf_add(out, dict_key(&hist->comms, comm));
		meta_add_key(out, "name");
		buf_add(out, buf_str(&comm->name));
		if (comm->of_other_thread)
			meta_add_u64(out, "thread", 1);
		meta_end(out);
	}
}
