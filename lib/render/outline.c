#include "render/outline.h"

#include <errno.h>

struct builder {
	struct outline *outline;
	const struct choice *choice;
	size_t event_count;
	bool hierarchy;
	struct buf key;
};

static struct outline_line *new_line(struct builder *builder)
{
	size_t size = sizeof(struct outline_line) + builder->event_count * sizeof(void *);

	return memset(arena_alloc(&builder->outline->arena, size), 0, size);
}

static struct outline_line **slot_of(struct builder *builder, const struct summary_entry *entry,
				     size_t depth)
{
	builder->key.len = 0;
	for (size_t i = 0; i < depth; i++) {
		buf_add(&builder->key, entry->values[builder->choice->keys.items[i]]);
		buf_add_char(&builder->key, '\t');
	}
	return dict_put(&builder->outline->by_keys, buf_str(&builder->key), NULL);
}

static struct outline_line *add_line(struct builder *builder, const struct summary_entry *entry)
{
	struct outline_line *parent = builder->outline->root;

	if (builder->hierarchy && entry->depth > 1)
		parent = *slot_of(builder, entry, entry->depth - 1);
	if (!parent)
		return NULL;
	struct outline_line *line = new_line(builder);

	line->entry = entry;
	line->parent = parent;
	*(parent->last_child ? &parent->last_child->next : &parent->first_child) = line;
	parent->last_child = line;
	return line;
}

static bool add_entry(struct builder *builder, const struct summary_entry *entry, size_t event,
		      struct err *err)
{
	struct outline_line *line = NULL, **slot = &line;

	if (builder->event_count > 1 || entry->depth < builder->choice->keys.count)
		slot = slot_of(builder, entry, entry->depth);
	if (!*slot)
		*slot = add_line(builder, entry);
	if (!*slot)
		return fail(
			err, EINVAL,
			"a row has no #total line for its parent; a filter must keep the # lines");
	(*slot)->of_event[event] = entry;
	for (line = *slot; !entry->hidden && line && !line->visible; line = line->parent)
		line->visible = true;
	return true;
}

static bool add_event(struct builder *builder, struct summary_event *const *events, size_t index,
		      struct err *err)
{
	array_each(subtotal, &events[index]->subtotals)
		if (builder->hierarchy && !add_entry(builder, subtotal, index, err))
			return false;
	array_each(row, &events[index]->rows)
		if (!add_entry(builder, row, index, err))
			return false;
	return true;
}

bool outline_build(struct outline *outline, const struct summary *summary,
		   struct summary_event *const *events, size_t event_count, size_t lead,
		   bool hierarchy, struct err *err)
{
	struct builder builder = { outline, &summary->choice, event_count, hierarchy };

	outline->by_keys = DICT_OF(struct outline_line *);
	outline->root = new_line(&builder);
	bool built = add_event(&builder, events, lead, err);

	for (size_t i = 0; built && i < event_count; i++)
		built = i == lead || add_event(&builder, events, i, err);
	buf_free(&builder.key);
	return built;
}

const struct outline_line *outline_next(const struct outline_line *line)
{
	do {
		if (line->visible && line->first_child) {
			line = line->first_child;
			continue;
		}
		while (line && !line->next)
			line = line->parent;
		line = line ? line->next : NULL;
	} while (line && !line->visible);
	return line;
}

void outline_free(struct outline *outline)
{
	dict_free(&outline->by_keys);
	arena_free(&outline->arena);
}
