#include "hist/merge.h"

#include <errno.h>
#include <sys/param.h>

#include "stream/meta.h"

static bool get_amount(struct str line, const char *samples_key, const char *period_key,
		       struct amount *amount)
{
	return meta_get_u64(line, samples_key, &amount->samples) &&
	       weight_parse(meta_get(line, period_key), &amount->period);
}

static bool take_total(struct intake *intake, struct str line, struct err *err)
{
	struct str event = meta_get(line, "event");
	struct amount declared, filtered;

	if (!str_is(meta_get(line, "depth"), "0"))
		return true;
	if (!get_amount(line, "samples", "period", &declared))
		return fail(err, EINVAL, "this #total has no valid samples and period");
	if (!get_amount(line, "filtered_samples", "filtered_period", &filtered))
		filtered = (struct amount){ 0 };
	struct merge_total *total = dict_put(&intake->section.totals, event, NULL);

	total->declared = declared;
	amount_add(&hist_event(intake->hist, event)->filtered, filtered);
	return intake_count(intake, filtered) || fail(err, ERANGE, NUM_SUM_TOO_LARGE);
}

/* Puts the exact split among the modes in place of the one that merge_split estimated. */
static void take_row(struct intake_section *section, struct str line)
{
	struct str keys = buf_str(&section->last_keys);
	weight_t exact[HIST_MODES], period = tally_period(&section->last_tally);

	if (!section->last_row || line.len < keys.len ||
	    memcmp(line.ptr, keys.ptr, keys.len) != 0 ||
	    !weight_parse(meta_get(line, "us"), &exact[HIST_USER]) ||
	    !weight_parse(meta_get(line, "sys"), &exact[HIST_KERNEL]) ||
	    exact[HIST_USER] + exact[HIST_KERNEL] > period)
		return;
	exact[HIST_OTHER] = period - exact[HIST_USER] - exact[HIST_KERNEL];
	for (int mode = 0; mode < HIST_MODES; mode++)
		section->last_row->periods[mode] += exact[mode] - section->last_tally.periods[mode];
	section->last_row = NULL;
}

bool merge_meta(struct intake *intake, struct str line, struct err *err)
{
	struct intake_section *section = &intake->section;
	struct str name = meta_name(line);

	if (str_is(name, "view")) {
		section->weight.len = 0;
		buf_add(&section->weight, meta_get(line, "weight"));
		section->counts_records = meta_get(line, "counted").ptr;
		num_parse_seconds(meta_get(line, "quantum"), &section->quantum_ns);
	}
	if (!section->is_histogram)
		return true;
	if (str_is(name, "row"))
		take_row(section, line);
	return !str_is(name, "total") || take_total(intake, line, err);
}

/* The part of period that a share is of overhead. */
static weight_t part_of(weight_t period, struct str share, struct str overhead)
{
	double part, whole;

	if (str_equal(share, overhead))
		return period;
	if (!num_parse_real(share, &part) || !num_parse_real(overhead, &whole) || part <= 0)
		return 0;
	if (part >= whole)
		return period;
	return MIN(period, (weight_t)(weight_as_real(period) * part / whole + 0.5) * WEIGHT_ONE);
}

void merge_split(struct intake *intake, const struct fields *fields, weight_t period,
		 struct tally *tally)
{
	const struct intake_section *section = &intake->section;
	struct str overhead = fields_get(fields, section->at.overhead),
		   sys = fields_get(fields, section->at.overhead_sys),
		   us = fields_get(fields, section->at.overhead_us);
	weight_t kernel = part_of(period, sys, overhead), user = part_of(period, us, overhead);

	intake->hist->has_modes |= sys.len != 0;
	tally->periods[HIST_KERNEL] = kernel;
	tally->periods[HIST_USER] = MIN(user, period - kernel);
	tally->periods[HIST_OTHER] = period - kernel - tally->periods[HIST_USER];
}

void merge_record(struct intake *intake, const struct fields *fields, const struct tally *tally,
		  struct tally *row)
{
	struct intake_section *section = &intake->section;
	struct str event = intake_event(intake, fields);
	struct merge_total *total = dict_put(&section->totals, event, NULL);
	struct buf *keys = &section->last_keys;

	amount_add(&total->in_rows, (struct amount){ tally->samples, tally_period(tally) });
	section->last_row = row;
	section->last_tally = *tally;
	keys->len = 0;
	buf_add(keys, STR("#row\tevent="));
	buf_add(keys, event);
	for (int column = section->at.event + 1; column < section->at.overhead_sys; column++) {
		buf_add(keys, STR("\tkey"));
		buf_add_i64(keys, column - section->at.event);
		buf_add_char(keys, '=');
		buf_add(keys, fields_get(fields, column));
	}
	buf_add_char(keys, '\t');
}

bool merge_close_section(struct intake *intake)
{
	struct dict *totals = &intake->section.totals;

	dict_each(struct merge_total, total, totals) {
		if (total->declared.samples <= total->in_rows.samples ||
		    total->declared.period < total->in_rows.period)
			continue;
		struct amount missing = { total->declared.samples - total->in_rows.samples,
					  total->declared.period - total->in_rows.period };

		if (!intake_count(intake, missing))
			return false;
		amount_add(&hist_event(intake->hist, dict_key(totals, total))->missing, missing);
	}
	return true;
}
