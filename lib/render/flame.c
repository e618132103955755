#include "render/flame.h"

#include <sys/param.h>

#include "render/text.h"

enum { WIDTH = 1200, ROW = 16, LINE = 18, TOOLBAR = 32, FOOTER = 52 };
enum { WARNING_COLUMNS = 160 };

/* Shares of the whole. Narrower frames are left out; they could not be clicked after one zoom. */
#define NARROWEST 0.0001
#define NARROWEST_LABELLED 0.02
/* In a diff, the change that gets the strongest colour, as a share of the larger side. */
#define FULL_CHANGE 0.5

#define EMBED(name, path)                                                                       \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
	extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(flame_script, "lib/render/flame.js");
EMBED(flame_style, "lib/render/flame.css");

enum kind { KIND_USER, KIND_KERNEL, KIND_JIT, KIND_INLINED, KIND_OTHER };

static const struct palette {
	const char *name;
	int hue, saturation;
} palettes[] = {
	[KIND_USER] = { "user", 8, 85 },    [KIND_KERNEL] = { "kernel", 42, 92 },
	[KIND_JIT] = { "JIT", 115, 50 },    [KIND_INLINED] = { "inlined", 190, 60 },
	[KIND_OTHER] = { "other", 220, 8 },
};

/* The stacks that share their first depth frames. */
struct box {
	const struct profile_stack *first, *end;
	uint32_t depth;
	uint64_t samples;
	profile_weight start, weight, base_weight;
};

struct graph {
	const struct profile *profile;
	const struct profile_event *event;
	struct buf *out;
	uint32_t rows;
	bool has_left_out;
};

/* text is safe for a terminal, which leaves only two characters that XML cannot hold. */
static void add_xml(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++) {
		struct str rest = { text.ptr + i, text.len - i };

		if (strchr("<>&", *rest.ptr)) {
			buf_printf(out, "&#%d;", *rest.ptr);
		} else if (str_starts(rest, "\xef\xbf\xbe") || str_starts(rest, "\xef\xbf\xbf")) {
			buf_printf(out, "\\xef\\xbf\\x%02x", (unsigned char)rest.ptr[2]);
			i += 2;
		} else {
			buf_add_char(out, *rest.ptr);
		}
	}
}

static enum kind kind_of(const struct profile_frame *frame)
{
	if (!frame || !frame->parts.dso.len)
		return frame && frame->parts.flags ? KIND_KERNEL : KIND_OTHER;
	unsigned flags = frame->parts.flags;

	return flags & FRAME_INLINED  ? KIND_INLINED
	       : flags & FRAME_KERNEL ? KIND_KERNEL
	       : flags & FRAME_JIT    ? KIND_JIT
				      : KIND_USER;
}

/* A name has the same shade in every picture. */
static void add_kind_colour(struct buf *out, enum kind kind, struct str name)
{
	unsigned shade = 0;

	for (size_t i = 0; i < name.len; i++)
		shade = shade * 31 + (unsigned char)name.ptr[i];
	buf_printf(out, "hsl(%u,%d%%,%u%%)", palettes[kind].hue + shade % 11,
		   palettes[kind].saturation, 64 + shade % 13);
}

static void add_change_colour(struct buf *out, profile_weight before, profile_weight after)
{
	double change =
		(double)((after > before ? after - before : before - after) / MAX(before, after));
	double strength = MIN(change / FULL_CHANGE, 1);

	/* From grey, so that no change has no tint, and its boxes show on the page. */
	buf_printf(out, "hsl(%d,%d%%,%d%%)", after > before ? 0 : 220,
		   (int)(85 * MIN(4 * strength, 1)), 88 - (int)(24 * strength));
}

static void tell_weight(const struct graph *graph, const struct box *box, struct buf *text)
{
	const struct profile_event *event = graph->event;

	if (!graph->profile->is_diff) {
		text_add_count(text, box->samples, "sample");
		if (event->weight != event->samples) {
			buf_add(text, STR(", total "));
			text_add_amount(text, (double)box->weight, event->unit);
		}
		return;
	}
	buf_add(text, STR("from "));
	text_add_amount(text, (double)box->base_weight, event->unit);
	buf_add(text, STR(" to "));
	text_add_amount(text, (double)box->weight, event->unit);
	buf_add_text(text, graph->profile->per_second ? " a second" : "");
	if (box->base_weight > 0) {
		buf_add(text, STR(", "));
		text_add_change(text, (double)(100 * (box->weight / box->base_weight - 1)));
	}
}

static void tell_box(const struct graph *graph, const struct box *box,
		     const struct profile_frame *frame, struct buf *text)
{
	if (frame && (frame->label.len || frame->parts.dso.len)) {
		buf_add(text, STR(" ("));
		text_add_name(text, frame->label.len ? frame->label : frame->parts.dso);
		buf_add_text(text, kind_of(frame) == KIND_INLINED ? ", inlined)" : ")");
	}
	buf_add(text, STR(": "));
	text_add_share(text, (double)box->weight, (double)graph->event->weight);
	buf_add(text, STR(", "));
	tell_weight(graph, box, text);
}

static void add_percent(struct buf *out, const char *attribute, profile_weight share)
{
	buf_printf(out, " %s=\"", attribute);
	text_add_decimal(out, (double)(100 * share), 5);
	buf_add(out, STR("%\""));
}

/* An inner svg clips its label, at any width of window and without a script. */
static void draw_box(const struct graph *graph, const struct box *box)
{
	const struct profile_frame *frame = box->depth ? box->first->frames[box->depth - 1] : NULL;
	profile_weight share = box->weight / graph->event->weight;
	SCOPED(buf_free) struct buf text = { 0 };
	struct buf *out = graph->out;

	text_add_name(&text, frame ? frame->name : STR("all"));
	size_t name_length = text.len;

	tell_box(graph, box, frame, &text);
	buf_add_text(out, share < NARROWEST_LABELLED ? "<svg class=\"narrow\"" : "<svg");
	add_percent(out, "x", box->start / graph->event->weight);
	add_percent(out, "width", share);
	buf_printf(out, " y=\"%u\" height=\"%d\"><title>", (graph->rows - 1 - box->depth) * ROW,
		   ROW - 1);
	add_xml(out, buf_str(&text));
	buf_add(out, STR("</title><rect width=\"100%\" height=\"100%\" fill=\""));
	if (graph->profile->is_diff)
		add_change_colour(out, box->base_weight, box->weight);
	else
		add_kind_colour(out, kind_of(frame), frame ? frame->name : STR(""));
	buf_add(out, STR("\"/><text x=\"3\" y=\"11\">"));
	add_xml(out, (struct str){ buf_str(&text).ptr, name_length });
	buf_add(out, STR("</text></svg>\n"));
}

/* The box one level above parent that starts with the stack at first. */
static struct box box_above(const struct box *parent, const struct profile_stack *first,
			    profile_weight start)
{
	struct box box = { first, first, parent->depth + 1, .start = start };
	uint32_t rank = first->frames[parent->depth]->rank;

	for (; box.end < parent->end && box.end->frames[parent->depth]->rank == rank; box.end++) {
		box.samples += box.end->samples;
		box.weight += box.end->weight;
		box.base_weight += box.end->base_weight;
	}
	return box;
}

/* Parents first, which flame.js relies on. With no out, it only measures. */
static void walk(struct graph *graph, const struct box *box)
{
	if (box->weight == 0 || box->weight < graph->event->weight * NARROWEST) {
		graph->has_left_out |= box->weight > 0;
		return;
	}
	if (graph->out)
		draw_box(graph, box);
	else
		graph->rows = MAX(graph->rows, box->depth + 1);
	/* The stack that ends here, if there is one, sorts first. */
	struct box child = { .end = box->first + (box->first->count == box->depth),
			     .start = box->start };

	while (child.end < box->end) {
		child = box_above(box, child.end, child.start + child.weight);
		walk(graph, &child);
	}
}

static void draw_text(struct buf *out, const char *class, size_t y, struct str text)
{
	buf_printf(out, "<text class=\"%s\" x=\"1%%\" y=\"%zu\">", class, y);
	add_xml(out, text);
	buf_add(out, STR("</text>\n"));
}

static void draw_caption(const struct graph *graph, const struct box *all, size_t y)
{
	SCOPED(buf_free) struct buf text = { 0 };
	profile_weight gone = 0;

	text_add_name(&text, graph->event->name);
	buf_add_text(&text, text.len ? ": " : "");
	tell_weight(graph, all, &text);
	for (const struct profile_stack *stack = all->first; stack < all->end; stack++)
		gone += stack->weight > 0 ? 0 : stack->base_weight;
	if (gone > 0) {
		buf_add(&text, STR("; "));
		text_add_share(&text, (double)gone, (double)all->base_weight);
		buf_add(&text, STR(" of the baseline was in stacks that are gone"));
	}
	draw_text(graph->out, "caption", y + LINE, buf_str(&text));
}

/* Each of these draws from y downwards, and returns where it has stopped. */
static size_t draw_graph(const struct profile *profile, const struct box *all, size_t y,
			 struct buf *out)
{
	struct graph graph = { profile, all->first->event };

	walk(&graph, all);
	graph.out = out;
	buf_printf(out,
		   "<svg class=\"graph%s\" x=\"1%%\" width=\"98%%\" y=\"%zu\" height=\"%u\">\n",
		   graph.has_left_out ? " pruned" : "", y, graph.rows * ROW);
	walk(&graph, all);
	buf_add(out, STR("</svg>\n"));
	y += graph.rows * ROW;
	draw_text(out, "status", y + LINE, STR(""));
	draw_caption(&graph, all, y + LINE + 2);
	return y + FOOTER;
}

static size_t draw_warnings(struct str warnings, size_t y, struct buf *out)
{
	for (struct str line; str_split(&warnings, '\n', &line);) {
		while (line.len) {
			struct str part = text_head(line, WARNING_COLUMNS);
			const char *blank = memrchr(part.ptr, ' ', part.len);

			if (part.len < line.len && blank)
				part = str_between(part.ptr, blank + 1);
			y += LINE;
			draw_text(out, "warning", y - 4, part);
			line = (struct str){ line.ptr + part.len, line.len - part.len };
		}
	}
	return y;
}

static void draw_legend(const struct profile *profile, struct buf *out)
{
	static const char *const changes[] = { "shrank", "the same", "grew" };
	size_t count = profile->is_diff ? COUNT_OF(changes) : KIND_OTHER;

	for (size_t i = 0; i < count; i++) {
		buf_printf(
			out,
			"<svg x=\"1%%\" height=\"%d\"><rect x=\"%zu\" y=\"11\" width=\"12\" height=\"12\" fill=\"",
			TOOLBAR, 90 * i);
		if (profile->is_diff)
			add_change_colour(out, 1, i);
		else
			add_kind_colour(out, (enum kind)i, STR("\5"));
		buf_printf(out, "\"/><text x=\"%zu\" y=\"21\">%s</text></svg>\n", 90 * i + 17,
			   profile->is_diff ? changes[i] : palettes[i].name);
	}
}

void flame_draw(const struct profile *profile, const struct paths *paths, struct str warnings,
		struct buf *out)
{
	SCOPED(buf_free) struct buf body = { 0 };
	SCOPED(buf_free) struct buf top = { 0 };
	size_t top_height = draw_warnings(
		paths->count || warnings.len ? warnings : STR("No samples"), TOOLBAR, &top);
	size_t y = top_height + 4;

	for (size_t first = 0, end = 0; first < paths->count; first = end) {
		const struct profile_event *event = paths->items[first].event;

		while (end < paths->count && paths->items[end].event == event)
			end++;
		struct box all = { &paths->items[first], &paths->items[end],
				   .samples = event->samples, .weight = event->weight,
				   .base_weight = event->base_weight };

		y = draw_graph(profile, &all, y, &body);
	}
	buf_printf(out,
		   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\">\n"
		   "<style><![CDATA[\n%s]]></style>\n"
		   "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
		   WIDTH, y, flame_style);
	buf_add(out, buf_str(&body));
	/* Last, because it stays in sight while the rest scrolls beneath it. */
	buf_printf(out, "<g id=\"top\"><rect width=\"100%%\" height=\"%zu\" fill=\"white\"/>\n",
		   top_height);
	draw_legend(profile, out);
	buf_add(out, buf_str(&top));
	buf_printf(out, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", flame_script);
}
