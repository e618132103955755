/* The record loop of an intake. */
#include "hist/intake.h"

#include <errno.h>
#include <sys/param.h>

#include "hist/comms.h"
#include "hist/history.h"
#include "hist/merge.h"
#include "hist/record.h"
#include "stream/escape.h"

static bool bad_value(const struct intake *intake, const struct fields *fields, int column,
		      struct err *err)
{
	SCOPED(buf_free) struct buf typed = { 0 };
	const char *why = "";

	escape_decode(&typed, fields_get(fields, column));
	struct str value = buf_str(&typed);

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
static inline char *copy_span(char *to, struct str span)
{
	if (span.len <= SCAN_WIDTH)
		memcpy(to, span.ptr, SCAN_WIDTH);
	else
		memcpy(to, span.ptr, span.len);
	return to + span.len;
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

/* The row's text is the last in texts. */
static inline void wait_for_row(struct intake *intake, enum hist_mode mode, weight_t period)
{
	intake->batch[intake->waiting] = (struct intake_waiting){ intake->texts.len, mode, period };
	if (++intake->waiting == INTAKE_BATCH)
		intake_flush(intake);
}

static inline bool take_plain(struct intake *intake, const struct fields *fields, struct err *err)
{
	weight_t period;

	if (!read_weight(intake, fields, &period, err))
		return false;
	if (!intake_count(intake, (struct amount){ 1, period }))
		return fail(err, ERANGE, NUM_SUM_TOO_LARGE);
	const struct intake_piece *piece = intake->section.pieces.items,
				  *end = piece + intake->section.pieces.count;
	char *to = buf_reserve(&intake->texts,
			       (size_t)(end - piece) * (fields->line.len + 1) + SCAN_WIDTH);

	for (; piece < end; piece++) {
		if (piece->source == FROM_COLUMNS)
			to = copy_span(to, fields_span(fields, piece->first, piece->last));
		*to++ = '\t';
	}
	buf_end_at(&intake->texts, to);
	wait_for_row(intake, read_mode(intake, fields), period);
	return true;
}

static bool read_stack(struct intake *intake, struct record *record, struct err *err)
{
	const struct intake_section *section = &intake->section;
	struct str stack = STR("");

	if (section->at.stack != INTAKE_NO_COLUMN)
		stack = fields_get(record->fields, section->at.stack);
	else if (!section->stacks_branches)
		return true;
	if (section->stacks_branches && !history_make(intake, record->fields, &stack, err))
		return false;
	record->match = stacks_intern(&intake->hist->stacks, stack,
				      section->at.tid == INTAKE_NO_COLUMN
					      ? STR("")
					      : fields_get(record->fields, section->at.tid));
	if (!record->match)
		return fail(err, E2BIG, "a stack has more than %d frames", STREAM_MAX_FRAMES);
	record->heir = record->match->heir;
	return true;
}

static bool read_time(const struct intake *intake, struct record *record, struct err *err)
{
	int column = intake->section.at.time;

	return !intake->section.reads_time ||
	       num_parse_seconds(fields_get(record->fields, column), &record->time_ns) ||
	       bad_value(intake, record->fields, column, err);
}

static bool read_field_weight(struct intake *intake, const struct fields *fields, weight_t *weight,
			      struct err *err)
{
	const struct intake_section *section = &intake->section;
	struct str value = args_get(&section->weight_field, intake_event(intake, fields),
				    fields_get(fields, section->at.args));

	*weight = 0;
	intake->hist->unweighted += !value.len;
	return !value.len || weight_parse(value, weight) ||
	       fail(err, EINVAL,
		    "%.*s is \"%.*s\", but a weight must be a number that is not negative",
		    STR_ARG(buf_str(&section->weight)), (int)MIN(value.len, 80), value.ptr);
}

static bool read_any_weight(struct intake *intake, const struct record *record, weight_t *weight,
			    struct err *err)
{
	const struct intake_section *section = &intake->section;

	if (record->branch && section->weighs_cycles) {
		*weight = (weight_t)record->branch->cycles * WEIGHT_ONE;
		return true;
	}
	if (section->weight_field.name.len)
		return read_field_weight(intake, record->fields, weight, err);
	return read_weight(intake, record->fields, weight, err);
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

static bool read_amount(struct intake *intake, const struct record *record, struct amount *amount,
			struct err *err)
{
	const struct intake_section *section = &intake->section;
	const struct fields *fields = record->fields;

	amount->samples = 1;
	if (!read_any_weight(intake, record, &amount->period, err))
		return false;
	if (section->is_summed &&
	    !weight_parse_count(fields_get(fields, section->at.samples), &amount->samples))
		return bad_value(intake, fields, section->at.samples, err);
	if (section->has_split && !check_shares(intake, fields, err))
		return false;
	return intake_count(intake, *amount) || fail(err, ERANGE, NUM_SUM_TOO_LARGE);
}

static enum hist_mode mode_of_record(const struct intake *intake, const struct record *record)
{
	return record->heir ? mode_of(stack_frame_value(record->heir, KEY_MODE))
			    : read_mode(intake, record->fields);
}

enum verdict { PASSES, CODE_FAILS, SAMPLE_FAILS };

static enum verdict apply_filter(const struct intake *intake, const struct record *record)
{
	const struct filter *filter = &intake->hist->spec->filter;
	enum verdict verdict = PASSES;

	if ((record->match && record->match->dropped) ||
	    !filter_passes_time(filter, record->time_ns))
		return SAMPLE_FAILS;
	for (size_t i = 0; i < filter->sets.count; i++) {
		const struct filter_set *set = &filter->sets.items[i];
		struct str value = record->heir && set->role != KEY_OF_SAMPLE
					   ? stack_frame_value(record->heir, set->role)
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

static struct tally *find_row(struct intake *intake, const struct record *record)
{
	struct buf *text = &intake->scratch;

	text->len = 0;
	record_write_text(intake, record, text);
	return dict_put(&intake->hist->rows, (struct str){ text->data, text->len - 1 }, NULL);
}

/* For a record whose row is needed at once. */
static void place(struct intake *intake, const struct record *record, struct amount amount,
		  bool has_path, bool in_row)
{
	struct hist *hist = intake->hist;
	struct tally tally = { amount.samples };
	struct tally *row = in_row || has_path ? find_row(intake, record) : NULL;

	if (intake->section.has_split && !record->heir)
		merge_split(intake, record->fields, amount.period, &tally);
	else
		tally.periods[mode_of_record(intake, record)] = amount.period;
	if (has_path)
		amount_add(&hist_path(hist, row, record->match->stack, in_row)->amount, amount);
	if (in_row)
		tally_add(row, &tally);
	if (in_row && hist->spec->keeps_squares)
		add_square(hist, row, amount);
	if (intake->section.is_histogram)
		merge_record(intake, record->fields, &tally, in_row ? row : NULL);
}

static bool count_record(struct intake *intake, const struct record *record, struct err *err)
{
	struct hist *hist = intake->hist;
	struct amount amount;

	if (!read_amount(intake, record, &amount, err))
		return false;
	enum verdict verdict = apply_filter(intake, record);
	bool has_path = record->match && !record->branch && hist->spec->keeps_paths &&
			verdict != SAMPLE_FAILS;

	if ((verdict == PASSES || has_path) && intake->section.at.comm != INTAKE_NO_COLUMN)
		comms_take_record(intake, record->fields);
	if (verdict != PASSES)
		amount_add(&hist_event(hist, intake_event(intake, record->fields))->filtered,
			   amount);
	if (has_path || intake->section.is_summed) {
		place(intake, record, amount, has_path, verdict == PASSES);
	} else if (verdict == PASSES) {
		record_write_text(intake, record, &intake->texts);
		wait_for_row(intake, mode_of_record(intake, record), amount.period);
	}
	return true;
}

/* As much of a frame as keys and filters look at. It borrows from texts. */
static struct stack_frame target_of(const struct taken_branch *branch, struct buf texts[static 3])
{
	for (size_t i = 0; i < 3; i++) {
		texts[i].len = 0;
		stacks_respell(&texts[i], branch->parts[BRANCH_DSO_TO + i]);
	}
	return (struct stack_frame){ .dso = buf_str(&texts[0]),
				     .sym = buf_str(&texts[1]),
				     .location = buf_str(&texts[2]),
				     .flags = branch->flags & BRANCH_TO_KERNEL ? FRAME_KERNEL : 0 };
}

static bool count_branches(struct intake *intake, struct record record, struct err *err)
{
	struct str rest = fields_get(record.fields, intake->section.at.branches), text;
	struct taken_branch branch;
	struct stack_frame target;

	intake->hist->branchless += !rest.len;
	record.branch = &branch;
	record.heir = &target;
	while (rest.len && str_split(&rest, ';', &text)) {
		if (!branches_parse(text, &branch, err))
			return false;
		target = target_of(&branch, intake->target_texts);
		if (!count_record(intake, &record, err))
			return false;
	}
	return true;
}

static __attribute__((noinline)) bool take_any(struct intake *intake, const struct fields *fields,
					       struct err *err)
{
	struct record record = { fields };

	if (!window_admits(&intake->section.window, intake_event(intake, fields)))
		return true;
	if (!read_stack(intake, &record, err) || !read_time(intake, &record, err))
		return false;
	return intake->section.counts_branches ? count_branches(intake, record, err)
					       : count_record(intake, &record, err);
}

bool intake_record(struct intake *intake, const struct fields *fields, struct err *err)
{
	return intake->section.is_plain ? take_plain(intake, fields, err)
					: take_any(intake, fields, err);
}
