#include "hist/callers.h"

/* Stands for the frames that have no row. */
static struct report_node no_row;

void callers_init(struct callers *callers, struct report *report)
{
	*callers = (struct callers){ report };
}

void callers_free(struct callers *callers)
{
	dict_free(&callers->contexts);
	free(callers->context_of_row);
	idmap_free(&callers->rows);
	buf_free(&callers->text);
}

/* A row's text with the frame's values for its keys about code, or with none for NULL. */
static struct str text_for_frame(struct callers *callers, const struct tally *row,
				 const struct stack_frame *frame)
{
	const struct hist *hist = callers->report->hist;
	struct str text = dict_key(&hist->rows, row), value = { 0 };

	callers->text.len = 0;
	str_split(&text, '\t', &value);
	buf_add(&callers->text, value);
	for (size_t key = 0; str_split(&text, '\t', &value); key++) {
		enum key_role role = key_role(hist->spec->keys.items[key]);

		buf_add_char(&callers->text, '\t');
		if (role == KEY_OF_SAMPLE)
			buf_add(&callers->text, value);
		else if (frame)
			buf_add(&callers->text, stack_frame_value(frame, role));
	}
	return buf_str(&callers->text);
}

static uint32_t context_of(struct callers *callers, const struct tally *row)
{
	if (!callers->context_of_row)
		callers->context_of_row = xcalloc(callers->report->hist->rows.values.count,
						  sizeof *callers->context_of_row);
	uint32_t *context = &callers->context_of_row[dict_index(row)];

	if (!*context)
		*context = 1 + dict_index(dict_put(&callers->contexts,
						   text_for_frame(callers, row, NULL), NULL));
	return *context;
}

/* NULL for a frame that has none. */
static struct report_node *row_of_frame(struct callers *callers, const struct hist_path *path,
					const struct stack_frame *frame)
{
	struct report *report = callers->report;
	uint64_t id = (uint64_t)context_of(callers, path->row) << 32 | dict_index(frame);
	struct report_node *row = idmap_get(&callers->rows, id);

	if (!row) {
		row = frame->is_marker || !filter_passes_frame(&report->hist->spec->filter, frame)
			      ? &no_row
			      : report_row(report, text_for_frame(callers, path->row, frame));
		for (struct report_node *node = row; node && frame->flags & FRAME_KERNEL;
		     node = node->parent ? &node->parent->node : NULL)
			node->in_kernel = true;
		idmap_put(&callers->rows, id, row);
	}
	return row == &no_row ? NULL : row;
}

static struct report_node *own_row(const struct callers *callers, const struct hist_path *path)
{
	return path->in_row ? &callers->report->own_rows[dict_index(path->row)] : NULL;
}

static void count_once(struct report_node *node, uint32_t stamp, weight_t period)
{
	for (; node && node->stamp != stamp; node = node->parent ? &node->parent->node : NULL) {
		node->stamp = stamp;
		node->children += period;
	}
}

void callers_add_children(struct callers *callers)
{
	dict_each(struct hist_path, path, &callers->report->hist->paths) {
		if (hist_path_is_empty(path))
			continue;
		/* A row's children start from its own samples. */
		count_once(own_row(callers, path), ++callers->stamp, 0);
		for (size_t i = 0; i < path->stack->count; i++)
			count_once(row_of_frame(callers, path, path->stack->frames[i]),
				   callers->stamp, path->amount.period);
	}
}

static void start_once(struct callers *callers, struct report_node *row,
		       const struct hist_path *path, size_t skipped)
{
	struct idmap *all_starts = &callers->report->starts;

	if (!row || row->hidden || row->stamp == callers->stamp)
		return;
	row->stamp = callers->stamp;
	struct graph_starts *starts = idmap_get(all_starts, (uintptr_t)row);

	if (!starts)
		idmap_put(all_starts, (uintptr_t)row, starts = xcalloc(1, sizeof *starts));
	array_push(starts, (struct graph_start){ path, (uint32_t)skipped });
}

/* A row's own samples show their whole chain, and the others theirs from the row's frame on. */
void callers_find_starts(struct callers *callers)
{
	const struct report_spec *spec = callers->report->spec;

	dict_each(struct hist_path, path, &callers->report->hist->paths) {
		if (hist_path_is_empty(path))
			continue;
		callers->stamp++;
		start_once(callers, own_row(callers, path), path, 0);
		for (size_t i = 0; spec->children && i < path->stack->count; i++)
			start_once(callers,
				   row_of_frame(callers, path,
						*graph_frame(&spec->graph, path->stack, i)),
				   path, i);
	}
}
