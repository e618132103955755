#include "hist/hist.h"

#include "csv/cell.h"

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
	array_free(&hist->remainders);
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

struct hist_path *hist_path(struct hist *hist, const struct tally *row, struct stack *stack,
			    bool in_row)
{
	struct hist_path *path = stack->last_path;

	if (path && path->row == row && path->in_row == in_row)
		return path;
	uint32_t key[] = { dict_index(row), stack_number(stack), in_row };

	path = dict_put(&hist->paths, (struct str){ (const char *)key, sizeof key }, NULL);
	path->row = row;
	path->stack = stack;
	path->in_row = in_row;
	return stack->last_path = path;
}

void hist_widen_key(struct hist *hist, size_t index, enum column_type type)
{
	struct column *key = &hist->keys.items[index];

	if (key->type == type)
		return;
	key->type = cell_common_type(key->type, type);
	free(key->type_name);
	key->type_name = xstrdup(column_type_names[key->type]);
}

void hist_check_types(struct hist *hist)
{
	if (!hist->has_guessed_types)
		return;
	dict_each(struct tally, row, &hist->rows) {
		struct str text = dict_key(&hist->rows, row), value;

		str_split(&text, '\t', &value);
		for (size_t i = 0; str_split(&text, '\t', &value); i++)
			if (value.len && hist->keys.items[i].type == COLUMN_INT &&
			    cell_type(value) != COLUMN_INT)
				hist_widen_key(hist, i, COLUMN_TEXT);
	}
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
