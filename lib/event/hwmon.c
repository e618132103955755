#include "event/hwmon.h"

#include <ctype.h>

#include "base/file.h"
#include "base/num.h"
#include "event/pmu.h"

#define HWMON_FOLDER "%s/class/hwmon"

static const struct quantity {
	const char *prefix, *unit, *description;
	double scale;
	bool accumulates;
} quantities[] = {
	{ "temp", "°C", "temperature", 1e-3 },
	{ "in", "V", "voltage", 1e-3 },
	{ "curr", "A", "current", 1e-3 },
	{ "power", "W", "power", 1e-6 },
	{ "energy", "Joules", "energy", 1e-6, true },
	{ "fan", "rpm", "fan speed", 1 },
	{ "humidity", "%", "humidity", 1e-3 },
	{ "freq", "Hz", "frequency", 1 },
};

/* For a file such as temp1_input, whose sensor is temp1. NULL for any other. */
static const struct quantity *quantity_of(struct str file, struct str *sensor)
{
	uint64_t number;

	if (!str_split(&file, '_', sensor) || !str_is(file, "input"))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(quantities); i++) {
		struct str rest = *sensor;

		if (str_skip(&rest, quantities[i].prefix) && num_parse_u64(rest, &number))
			return &quantities[i];
	}
	return NULL;
}

/* "temp_package_id_0" from the prefix temp and the text "Package id 0". */
static char *make_name(const char *prefix, struct str text)
{
	char *name = xasprintf("%s_%.*s", prefix, STR_ARG(str_trim(text)));

	for (char *c = name; *c; c++)
		*c = isalnum((unsigned char)*c) ? (char)tolower((unsigned char)*c) : '_';
	return name;
}

static bool read_label(const char *input_path, struct buf *out)
{
	return file_read(out, "%.*slabel", (int)(strlen(input_path) - strlen("input")), input_path);
}

static void add_sensors(struct events *events, const char *folder, const char *chip,
			struct str wanted)
{
	SCOPED(names_free) struct names files = { 0 };
	SCOPED(buf_free) struct buf label = { 0 };

	names_list(&files, "%s", folder);
	array_each(file, &files) {
		struct str sensor;
		const struct quantity *quantity = quantity_of(str_of(*file), &sensor);

		if (!quantity)
			continue;
		AUTO_FREE char *path = xasprintf("%s/%s", folder, *file);
		AUTO_FREE char *alias = read_label(path, &label)
						? make_name(quantity->prefix, buf_str(&label))
						: NULL;
		bool by_label = alias && wanted.ptr && str_is(wanted, alias);

		if (wanted.ptr && !by_label && !str_equal(wanted, sensor))
			continue;
		AUTO_FREE char *name =
			xasprintf("%s/%.*s/", chip, STR_ARG(by_label ? wanted : sensor));
		struct event *event = events_append(events, EVENT_HWMON, str_of(name));

		event->source = xstrdup(path);
		event->unit = xstrdup(quantity->unit);
		event->scale = quantity->scale;
		event->snapshot = !quantity->accumulates;
	}
}

void hwmon_add_events(const char *sysfs, struct events *events, struct str chip, struct str sensor)
{
	SCOPED(names_free) struct names numbered = { 0 };
	SCOPED(names_free) struct names named = { 0 };
	SCOPED(buf_free) struct buf driver = { 0 };

	names_list(&numbered, HWMON_FOLDER, sysfs);
	array_each(each, &numbered) {
		file_read(&driver, HWMON_FOLDER "/%s/name", sysfs, *each);
		array_push(&named, make_name("hwmon", buf_str(&driver)));
	}
	for (size_t i = 0; i < named.count; i++) {
		AUTO_FREE char *folder = xasprintf(HWMON_FOLDER "/%s", sysfs, numbered.items[i]);
		bool by_number = chip.ptr && str_is(chip, numbered.items[i]);

		if (chip.ptr && !by_number && !str_is(chip, named.items[i]))
			continue;
		/* Two disks have the same driver, and only their numbers tell them apart. */
		for (size_t other = 0; other < named.count; other++)
			by_number |= other != i && strcmp(named.items[other], named.items[i]) == 0;
		add_sensors(events, folder, by_number ? numbered.items[i] : named.items[i], sensor);
	}
}

void hwmon_describe(const struct event *event, struct buf *out)
{
	SCOPED(buf_free) struct buf label = { 0 };
	struct str sensor;

	buf_add_text(out, quantity_of(str_basename(str_of(event->source)), &sensor)->description);
	if (read_label(event->source, &label))
		buf_printf(out, ": %.*s", STR_ARG(str_trim(buf_str(&label))));
}
