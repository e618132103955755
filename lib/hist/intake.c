/* The record loop of an intake. */
#include "hist/intake.h"

#include <errno.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"
#include "hist/comms.h"
#include "hist/merge.h"

#define NS_PER_DAY ((int64_t)NS_PER_SECOND * 86400)

/* One record, as far as it has been read. */
struct record {
	const struct fields *fields;
	uint64_t time_ns;
	struct stack *stack; /* NULL if it has none, or none is needed */
};

static bool bad_value(const struct intake *intake, const struct fields *fields, int column,
		      struct err *err)
{
	struct str value = fields_get(fields, column);
	const char *why = "";

	if (column == intake->section.at.weight && value.len > 1 && value.ptr[0] == '-')
		why = ": a weight cannot be negative";
	else if (memchr(value.ptr, ',', value.len))
		why = ": a decimal comma cannot be told from a thousands separator; write numbers as 1234.5";
	else if (value.len && value.ptr[0] >= '0' && value.ptr[0] <= '9')
		why = ": write numbers as 1234.5, with no unit and nothing between the thousands";
	return fail(err, EINVAL, "\"%.*s\" is not a valid %s%s", (int)MIN(value.len, 80), value.ptr,
		    intake->section.columns->items[column].name, why);
}

static inline bool read_weight(struct intake *intake, const struct fields *fields, weight_t *weight,
			       struct err *err)
{
	int column = intake->section.at.weight;

	*weight = WEIGHT_ONE;
	if (column == INTAKE_NO_COLUMN || weight_parse(fields_get(fields, column), weight))
		return true;
	if (fields_get(fields, column).len ||
	    (intake->section.is_samples && !intake->hist->spec->weight))
		return bad_value(intake, fields, column, err);
	*weight = 0;
	intake->hist->unweighted++;
	return true;
}

static inline enum hist_mode mode_of(struct str mode)
{
	char letter = mode.len == 1 ? mode.ptr[0] : 0;

	/* Arithmetic, because user and kernel samples alternate at random. */
	return HIST_OTHER + (letter == 'u') * (HIST_USER - HIST_OTHER) +
	       (letter == 'k') * (HIST_KERNEL - HIST_OTHER);
}

static inline enum hist_mode read_mode(const struct intake *intake, const struct fields *fields)
{
	int column = intake->section.at.mode;

	return column == INTAKE_NO_COLUMN ? HIST_OTHER : mode_of(fields_get(fields, column));
}

/* Copies whole blocks, which the input has room for after each line: a copy of the exact length
 * would branch on that length, and guess wrong. */
static inline void add_columns(struct buf *text, const struct fields *fields,
			       const struct intake_piece *piece)
{
	struct str span = fields_span(fields, piece->first, piece->last);
	char *to = buf_reserve(text, span.len + SCAN_WIDTH);

	if (span.len <= SCAN_WIDTH)
		memcpy(to, span.ptr, SCAN_WIDTH);
	else
		memcpy(to, span.ptr, span.len);
	text->len += span.len;
}

static void add_square(struct hist *hist, const struct tally *row, struct amount amount)
{
	double period = weight_as_real(amount.period);

	while (hist->squares.count < hist->rows.values.count)
		array_push(&hist->squares, 0);
	if (amount.samples)
		hist->squares.items[dict_index(row)] += period * period / (double)amount.samples;
}

void intake_flush(struct intake *intake)
{
	struct str texts[INTAKE_BATCH];
	void *rows[INTAKE_BATCH];
	size_t start = 0;

	if (!intake->waiting)
		return;
	for (size_t i = 0; i < intake->waiting; start = intake->batch[i++].text_end)
		texts[i] = (struct str){ intake->texts.data + start,
					 intake->batch[i].text_end - start - 1 };
	dict_put_many(&intake->hist->rows, texts, intake->waiting, rows);
	for (size_t i = 0; i < intake->waiting; i++) {
		struct tally *row = rows[i];

		row->samples++;
		row->periods[intake->batch[i].mode] += intake->batch[i].period;
	}
	for (size_t i = 0; intake->hist->spec->keeps_squares && i < intake->waiting; i++)
		add_square(intake->hist, rows[i], (struct amount){ 1, intake->batch[i].period });
	intake->waiting = intake->texts.len = 0;
}

static inline bool take_plain(struct intake *intake, const struct fields *fields, struct err *err)
{
	struct intake_waiting *waiting = &intake->batch[intake->waiting];

	if (!read_weight(intake, fields, &waiting->period, err))
		return false;
	if (!intake_count(intake, (struct amount){ 1, waiting->period }))
		return fail(err, ERANGE, INTAKE_OVERFLOW);
	waiting->mode = read_mode(intake, fields);
	array_each(piece, &intake->section.pieces) {
		if (piece->source == FROM_COLUMNS)
			add_columns(&intake->texts, fields, piece);
		buf_add_char(&intake->texts, '\t');
	}
	waiting->text_end = intake->texts.len;
	if (++intake->waiting == INTAKE_BATCH)
		intake_flush(intake);
	return true;
}

static bool read_stack(struct intake *intake, struct record *record, struct err *err)
{
	int column = intake->section.at.stack;

	if (column == INTAKE_NO_COLUMN)
		return true;
	record->stack = stacks_intern(&intake->hist->stacks, fields_get(record->fields, column));
	return record->stack ||
	       fail(err, E2BIG, "a stack has more than %d frames", STREAM_MAX_FRAMES);
}

static bool read_time(const struct intake *intake, struct record *record, struct err *err)
{
	int column = intake->section.at.time;

	return !intake->section.reads_time ||
	       num_parse_seconds(fields_get(record->fields, column), &record->time_ns) ||
	       bad_value(intake, record->fields, column, err);
}

static const struct stack_frame *heir_of(const struct record *record)
{
	return record->stack ? record->stack->heir : NULL;
}

static bool check_shares(const struct intake *intake, const struct fields *fields, struct err *err)
{
	const int columns[] = { intake->section.at.overhead, intake->section.at.overhead_sys,
				intake->section.at.overhead_us };
	weight_t share;

	for (size_t i = 0; i < COUNT_OF(columns); i++)
		if (fields_get(fields, columns[i]).len &&
		    !weight_parse(fields_get(fields, columns[i]), &share))
			return bad_value(intake, fields, columns[i], err);
	return true;
}

static bool read_tally(struct intake *intake, const struct record *record, struct tally *tally,
		       struct err *err)
{
	const struct intake_section *section = &intake->section;
	const struct fields *fields = record->fields;
	weight_t period;

	*tally = (struct tally){ .samples = 1 };
	if (!read_weight(intake, fields, &period, err))
		return false;
	if (section->is_summed &&
	    !weight_parse_count(fields_get(fields, section->at.samples), &tally->samples))
		return bad_value(intake, fields, section->at.samples, err);
	if (section->has_split && !check_shares(intake, fields, err))
		return false;
	if (heir_of(record))
		tally->periods[mode_of(stack_frame_value(heir_of(record), KEY_MODE))] = period;
	else if (section->has_split)
		merge_split(intake, fields, period, tally);
	else
		tally->periods[read_mode(intake, fields)] = period;
	return intake_count(intake, (struct amount){ tally->samples, period }) ||
	       fail(err, ERANGE, INTAKE_OVERFLOW);
}

enum verdict { PASSES, CODE_FAILS, SAMPLE_FAILS };

static enum verdict apply_filter(const struct intake *intake, const struct record *record)
{
	const struct filter *filter = &intake->hist->spec->filter;
	enum verdict verdict = PASSES;

	if ((record->stack && record->stack->dropped) ||
	    !filter_passes_time(filter, record->time_ns))
		return SAMPLE_FAILS;
	for (size_t i = 0; i < filter->sets.count; i++) {
		const struct filter_set *set = &filter->sets.items[i];
		struct str value = heir_of(record) && set->role != KEY_OF_SAMPLE
					   ? stack_frame_value(heir_of(record), set->role)
					   : fields_get(record->fields,
							intake->section.filter_columns.items[i]);

		if (filter_set_passes(set, value))
			continue;
		if (set->role == KEY_OF_SAMPLE)
			return SAMPLE_FAILS;
		verdict = CODE_FAILS;
	}
	return verdict;
}

static struct str date_of(struct intake_section *section, uint64_t time_ns)
{
	int64_t day = (int64_t)(time_ns + (uint64_t)section->utc_minus_time_ns) / NS_PER_DAY;

	if (day != section->day || !section->date[0]) {
		time_t midnight = day * 86400;
		struct tm parts;

		strftime(section->date, sizeof section->date, "%Y-%m-%d",
			 gmtime_r(&midnight, &parts));
		section->day = day;
	}
	return str_of(section->date);
}

static void add_piece(struct intake *intake, const struct record *record,
		      const struct intake_piece *piece, struct buf *text)
{
	struct intake_section *section = &intake->section;
	const struct str *socket;

	switch (piece->source) {
	case FROM_COLUMNS:
		if (heir_of(record) && piece->role != KEY_OF_SAMPLE)
			buf_add(text, stack_frame_value(heir_of(record), piece->role));
		else
			add_columns(text, record->fields, piece);
		break;
	case FROM_NOTHING:
		break;
	case FROM_HOST:
		buf_add(text, buf_str(&section->host));
		break;
	case FROM_SOCKET:
		socket = dict_find(&section->sockets, fields_get(record->fields, piece->first));
		buf_add(text, socket ? *socket : STR(""));
		break;
	case FROM_DATE:
		buf_add(text, date_of(section, record->time_ns));
		break;
	case FROM_TIME:
		buf_add_seconds(text, record->time_ns - record->time_ns % intake->hist->quantum_ns);
		break;
	case FROM_STACK:
		buf_add_u64(text, stack_number(record->stack));
		break;
	case FROM_PARENT:
		buf_add(text, stack_parent_name(record->stack));
		break;
	}
}

static struct tally *find_row(struct intake *intake, const struct record *record)
{
	struct buf *text = &intake->scratch;

	text->len = 0;
	array_each(piece, &intake->section.pieces) {
		add_piece(intake, record, piece, text);
		buf_add_char(text, '\t');
	}
	return dict_put(&intake->hist->rows, (struct str){ text->data, text->len - 1 }, NULL);
}

static void add_path(struct hist *hist, const struct tally *row, struct stack *stack, bool in_row,
		     struct amount amount)
{
	struct hist_path *path = stack->last_path;

	if (!path || path->row != row || path->in_row != in_row) {
		uint32_t key[] = { dict_index(row), stack_number(stack), in_row };

		path = dict_put(&hist->paths, (struct str){ (const char *)key, sizeof key }, NULL);
		*path = (struct hist_path){ row, stack, in_row, path->amount };
		stack->last_path = path;
	}
	amount_add(&path->amount, amount);
}

/* The row that the tally went to, or NULL. */
static struct tally *place(struct intake *intake, const struct record *record,
			   const struct tally *tally)
{
	struct hist *hist = intake->hist;
	struct amount amount = { tally->samples, tally_period(tally) };
	enum verdict verdict = apply_filter(intake, record);
	bool has_path = record->stack && hist->spec->keeps_paths && verdict != SAMPLE_FAILS;
	struct tally *row = verdict == PASSES || has_path ? find_row(intake, record) : NULL;

	if (has_path)
		add_path(hist, row, record->stack, verdict == PASSES, amount);
	if (row && intake->section.at.comm != INTAKE_NO_COLUMN)
		comms_take_record(intake, record->fields);
	if (verdict != PASSES) {
		amount_add(&hist_event(hist, intake_event(intake, record->fields))->filtered,
			   amount);
		return NULL;
	}
	tally_add(row, tally);
	if (hist->spec->keeps_squares)
		add_square(hist, row, amount);
	return row;
}

static __attribute__((noinline)) bool take_any(struct intake *intake, const struct fields *fields,
					       struct err *err)
{
	struct record record = { fields };
	struct tally tally;

	if (!read_stack(intake, &record, err) || !read_time(intake, &record, err) ||
	    !read_tally(intake, &record, &tally, err))
		return false;
	struct tally *row = place(intake, &record, &tally);

	if (intake->section.is_histogram)
		merge_record(intake, fields, &tally, row);
	return true;
}

bool intake_record(struct intake *intake, const struct fields *fields, struct err *err)
{
	return intake->section.is_plain ? take_plain(intake, fields, err)
					: take_any(intake, fields, err);
}
