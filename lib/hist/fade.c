#include "hist/fade.h"

#define KEPT_SHARE 0.875
#define FEWEST_SAMPLES (1.0 / 64)

enum {
	/* A row of 2^32 samples has faded after so many steps. */
	OLDEST_COMM = 200,
	/* Fewer dead entries are not worth a copy of the living. */
	LEAST_WASTE = 1024,
};

static weight_t decayed(weight_t weight)
{
	return weight - weight / 8;
}

/* Samples are whole, and remainder holds what rounding took or gave. False if none is left. */
static bool decay_samples(uint64_t *samples, double *remainder)
{
	double exact = ((double)*samples + *remainder) * KEPT_SHARE;

	if (exact < FEWEST_SAMPLES)
		exact = 0;
	*samples = (uint64_t)(exact + 0.5);
	*remainder = exact - (double)*samples;
	return exact > 0;
}

static size_t decay_rows(struct hist *hist)
{
	size_t alive = 0;

	while (hist->remainders.count < hist->rows.values.count)
		array_push(&hist->remainders, 0);
	dict_each(struct tally, row, &hist->rows) {
		bool is_alive =
			decay_samples(&row->samples, &hist->remainders.items[dict_index(row)]);

		for (int mode = 0; mode < HIST_MODES; mode++)
			row->periods[mode] = is_alive ? decayed(row->periods[mode]) : 0;
		alive += is_alive;
	}
	return alive;
}

static size_t decay_paths(struct hist *hist)
{
	size_t alive = 0;

	dict_each(struct hist_path, path, &hist->paths) {
		bool is_alive = decay_samples(&path->amount.samples, &path->remainder);

		path->amount.period = is_alive ? decayed(path->amount.period) : 0;
		alive += is_alive;
	}
	return alive;
}

static void decay_amount(struct amount *amount)
{
	amount->samples -= (amount->samples + 7) / 8;
	amount->period = amount->samples ? decayed(amount->period) : 0;
}

/* What a hist had before its living entries were copied into fresh tables. */
struct past {
	struct dict rows, paths;
	struct stacks stacks;
	typeof(((struct hist *)0)->remainders) remainders;
	struct buf text;
};

static struct past take_past(struct hist *hist)
{
	struct past past = { hist->rows, hist->paths, hist->stacks, hist->remainders };

	hist->rows = DICT_OF(struct tally);
	hist->paths = DICT_OF(struct hist_path);
	hist->remainders = (typeof(hist->remainders)){ 0 };
	stacks_init(&hist->stacks, past.stacks.rules);
	hist->stacks.has_locations = past.stacks.has_locations;
	return past;
}

static void free_past(struct past *past)
{
	dict_free(&past->rows);
	dict_free(&past->paths);
	stacks_free(&past->stacks);
	array_free(&past->remainders);
	buf_free(&past->text);
}

static struct tally *copy_row(struct hist *hist, struct past *past, const struct tally *old)
{
	int stack_key = hist_find_key(hist->spec, "stack");
	struct str text = dict_key(&past->rows, old), value;
	uint64_t number;
	bool added;

	past->text.len = 0;
	for (int key = -1; str_split(&text, '\t', &value); key++) {
		if (key >= 0 && key == stack_key && num_parse_u64(value, &number))
			buf_add_u64(
				&past->text,
				stack_number(stacks_copy(
					&hist->stacks, past->stacks.stacks.values.items[number])));
		else
			buf_add(&past->text, value);
		if (text.ptr)
			buf_add_char(&past->text, '\t');
	}
	struct tally *row = dict_put(&hist->rows, buf_str(&past->text), &added);

	if (added) {
		*row = *old;
		array_push(&hist->remainders, past->remainders.items[dict_index(old)]);
	}
	return row;
}

static void drop_the_dead(struct hist *hist)
{
	SCOPED(free_past) struct past past = take_past(hist);

	dict_each(struct tally, row, &past.rows)
		if (row->samples || past.remainders.items[dict_index(row)] != 0)
			copy_row(hist, &past, row);
	dict_each(struct hist_path, old, &past.paths) {
		if (hist_path_is_empty(old))
			continue;
		struct tally *row = copy_row(hist, &past, old->row);
		struct hist_path *path =
			hist_path(hist, row, stacks_copy(&hist->stacks, old->stack), old->in_row);

		path->amount = old->amount;
		path->remainder = old->remainder;
	}
}

static void age_comms(struct hist *hist, unsigned oldest)
{
	SCOPED(dict_free) struct dict past = hist->comms;

	hist->comms = DICT_OF(struct hist_comm);
	dict_each(struct hist_comm, comm, &past) {
		if (comm->age++ < oldest)
			*(struct hist_comm *)dict_put(&hist->comms, dict_key(&past, comm), NULL) =
				*comm;
		else
			buf_free(&comm->name);
	}
}

void fade_decay(struct hist *hist)
{
	size_t alive = decay_rows(hist) + decay_paths(hist);
	/* Stacks count too: those of filtered samples belong to no row or path. */
	size_t held = hist->rows.values.count + hist->paths.values.count +
		      hist->stacks.stacks.values.count;

	dict_each(struct hist_event, event, &hist->events) {
		decay_amount(&event->filtered);
		decay_amount(&event->missing);
	}
	age_comms(hist, OLDEST_COMM);
	if (held > 4 * alive + LEAST_WASTE)
		drop_the_dead(hist);
}

void fade_clear(struct hist *hist)
{
	SCOPED(free_past) struct past past = take_past(hist);

	dict_each(struct hist_event, event, &hist->events)
		event->filtered = event->missing = (struct amount){ 0 };
	age_comms(hist, 0);
}
