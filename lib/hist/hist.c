#include "hist/hist.h"

void hist_init(struct hist *hist, const struct hist_spec *spec)
{
	*hist = (struct hist){
		.spec = spec,
		.rows = DICT_OF(struct tally),
		.events = DICT_OF(struct hist_event),
		.paths = DICT_OF(struct hist_path),
		.comms = DICT_OF(struct hist_comm),
	};
	stacks_init(&hist->stacks, &spec->stack_rules);
	quality_init(&hist->quality);
}

void hist_free(struct hist *hist)
{
	dict_each(struct hist_event, event, &hist->events)
		buf_free(&event->line);
	dict_each(struct hist_comm, comm, &hist->comms)
		buf_free(&comm->name);
	columns_free(&hist->keys);
	dict_free(&hist->rows);
	array_free(&hist->squares);
	dict_free(&hist->events);
	dict_free(&hist->paths);
	dict_free(&hist->comms);
	dict_free(&hist->filters);
	stacks_free(&hist->stacks);
	quality_free(&hist->quality);
	buf_free(&hist->weight);
}

struct hist_event *hist_event(struct hist *hist, struct str name)
{
	return dict_put(&hist->events, name, NULL);
}

void hist_spec_clear_keys(struct hist_spec *spec)
{
	array_each(key, &spec->keys)
		free(*key);
	array_free(&spec->keys);
}

int hist_find_key(const struct hist_spec *spec, const char *name)
{
	for (size_t i = 0; i < spec->keys.count; i++)
		if (strcmp(spec->keys.items[i], name) == 0)
			return (int)i;
	return -1;
}

void hist_spell(const struct hist *hist, struct str text, struct buf *out)
{
	int stack_key = hist_find_key(hist->spec, "stack");
	struct str value = { 0 };

	str_split(&text, '\t', &value);
	buf_add(out, value);
	for (int key = 0; str_split(&text, '\t', &value); key++) {
		uint64_t number;

		buf_add_char(out, '\t');
		if (key == stack_key && num_parse_u64(value, &number))
			stacks_spell(hist->stacks.stacks.values.items[number], out);
		else
			buf_add(out, value);
	}
}
