#include "hist/window.h"

static bool find_marker(const struct catalog *catalog, const char *wanted, char **name,
			struct err *err)
{
	const struct catalog_event *event =
		wanted ? catalog_find(catalog, str_of(wanted), err) : NULL;

	if (event)
		*name = xstrdup(event->name);
	return event || !wanted;
}

bool window_open(struct window *window, const struct window_spec *spec,
		 const struct catalog *catalog, struct err *err)
{
	*window = (struct window){ .keeps_markers = spec->keeps_markers,
				   .is_shut = spec->on,
				   .was_open = !spec->on };
	return find_marker(catalog, spec->on, &window->on, err) &&
	       find_marker(catalog, spec->off, &window->off, err);
}

void window_close(struct window *window)
{
	free(window->on);
	free(window->off);
}

static bool is_marker(const char *marker, struct str event)
{
	return marker && str_is(event, marker);
}

/* One event may be both markers, and then opens and shuts the window in turns. */
bool window_admits(struct window *window, struct str event)
{
	bool opens = is_marker(window->on, event), shuts = is_marker(window->off, event);
	bool was_shut = window->is_shut;

	if (!opens && !shuts)
		return !was_shut;
	window->is_shut = was_shut ? !opens : shuts;
	window->was_open |= !window->is_shut;
	return window->keeps_markers && !(was_shut && window->is_shut);
}

bool window_hides(const struct window *window, const char *event)
{
	return !window->keeps_markers &&
	       (is_marker(window->on, str_of(event)) || is_marker(window->off, str_of(event)));
}
