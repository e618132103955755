#include "hist/record.h"

#include <time.h>

#include "base/clock.h"

#define SECONDS_PER_DAY 86400

static struct str date_of(struct intake_section *section, uint64_t time_ns)
{
	uint64_t utc_ns = time_ns + (uint64_t)section->utc_minus_time_ns;
	int64_t day = (int64_t)(utc_ns / NS_PER_SECOND / SECONDS_PER_DAY);

	if (day != section->day || !section->date[0]) {
		time_t midnight = day * SECONDS_PER_DAY;
		struct tm parts;

		strftime(section->date, sizeof section->date, "%Y-%m-%d",
			 gmtime_r(&midnight, &parts));
		section->day = day;
	}
	return str_of(section->date);
}

static void add_field(const struct intake *intake, const struct record *record,
		      const struct args_key *key, struct buf *text)
{
	struct str value = args_get(key, intake_event(intake, record->fields),
				    fields_get(record->fields, intake->section.at.args));

	stacks_respell(text, value.ptr ? value : STR(STREAM_ABSENT));
}

static void add_piece(struct intake *intake, const struct record *record,
		      const struct intake_piece *piece, struct buf *text)
{
	struct intake_section *section = &intake->section;
	const struct str *socket;
	struct str value = { 0 };

	switch (piece->source) {
	case FROM_COLUMNS:
		value = record->heir && piece->role != KEY_OF_SAMPLE
				? stack_frame_value(record->heir, piece->role)
				: fields_span(record->fields, piece->first, piece->last);
		break;
	case FROM_TRACE:
		value = fields_get(record->fields, piece->first);
		value = value.len ? value : STR(STREAM_ABSENT);
		break;
	case FROM_NOTHING:
		break;
	case FROM_ABSENCE:
		value = STR(STREAM_ABSENT);
		break;
	case FROM_HOST:
		value = buf_str(&section->host);
		break;
	case FROM_SOCKET:
		socket = dict_find(&section->sockets, fields_get(record->fields, piece->first));
		value = socket ? *socket : value;
		break;
	case FROM_DATE:
		value = date_of(section, record->time_ns);
		break;
	case FROM_TIME:
		buf_add_seconds(text, record->time_ns - record->time_ns % intake->hist->quantum_ns);
		break;
	case FROM_STACK:
		buf_add_u64(text, stack_number(record->match->stack));
		break;
	case FROM_PARENT:
		value = stacks_parent_name(record->match);
		break;
	case FROM_FIELD:
		add_field(intake, record, &section->field_keys.items[piece->first], text);
		break;
	case FROM_BRANCH:
		stacks_respell(text, branches_value(record->branch, piece->first));
		break;
	}
	buf_add(text, value);
}

void record_write_text(struct intake *intake, const struct record *record, struct buf *text)
{
	array_each(piece, &intake->section.pieces) {
		add_piece(intake, record, piece, text);
		buf_add_char(text, '\t');
	}
}
