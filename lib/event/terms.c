#include "event/terms.h"

#include <errno.h>

#include "base/file.h"
#include "base/num.h"
#include "event/generic.h"
#include "event/pmu.h"

struct setting {
	const char *sysfs;
	struct event *event;
	struct event_part *part;
	struct str given; /* all the user's terms */
};

bool terms_split(struct str *rest, char separator, struct str *item)
{
	bool quoted = false;
	size_t at = 0;

	if (!rest->ptr)
		return false;
	for (; at < rest->len && (quoted || rest->ptr[at] != separator); at++)
		quoted ^= rest->ptr[at] == '\'';
	*item = str_trim((struct str){ rest->ptr, at });
	*rest = at < rest->len ? str_between(rest->ptr + at + 1, rest->ptr + rest->len)
			       : (struct str){ 0 };
	return true;
}

/* Leaves the value in *term, absent if there is none. */
static struct str take_key(struct str *term)
{
	struct str key = *term;

	terms_split(term, '=', &key);
	if (term->ptr)
		*term = str_trim(*term);
	return key;
}

static struct str find_value(struct str terms, struct str key)
{
	for (struct str term; terms_split(&terms, ',', &term);)
		if (str_equal(take_key(&term), key))
			return term;
	return (struct str){ 0 };
}

struct str terms_name(struct str terms)
{
	struct str name = find_value(terms, STR("name"));

	if (name.len > 1 && str_ends(name, "'") && str_skip(&name, "'"))
		name.len--;
	return name;
}

static __u64 *config_word(struct perf_event_attr *attr, struct str name)
{
	if (str_is(name, "config"))
		return &attr->config;
	if (str_is(name, "config1"))
		return &attr->config1;
	return str_is(name, "config2") ? &attr->config2 : NULL;
}

/* format is as in sysfs: "config:0-7,32-35". The value's bits go to those places, lowest first. */
static bool deposit(struct perf_event_attr *attr, struct str format, struct str key, uint64_t value,
		    struct err *err)
{
	struct str places = str_trim(format), word_name = places;
	struct cpuset bits = { 0 };

	str_split(&places, ':', &word_name);
	__u64 *word = config_word(attr, word_name);

	if (!word || !cpuset_parse(&bits, places, err) || cpuset_next(&bits, 63) >= 0)
		return fail(err, EINVAL, "%.*s has the format %.*s, which is not supported",
			    STR_ARG(key), STR_ARG(str_trim(format)));
	cpuset_each(bit, &bits) {
		*word = (*word & ~(UINT64_C(1) << bit)) | (value & 1) << bit;
		value >>= 1;
	}
	return !value || fail(err, EINVAL, "the value of %.*s does not fit its %d bits",
			      STR_ARG(key), cpuset_count(&bits));
}

static bool refuse_key(const struct setting *setting, struct str key, struct err *err)
{
	SCOPED(names_free) struct names fields = { 0 };
	SCOPED(buf_free) struct buf list = { 0 };

	if (setting->event->kind == EVENT_PMU)
		names_list(&fields, PMU_FOLDER "/%s/format", setting->sysfs, setting->part->pmu);
	array_each(field, &fields)
		buf_printf(&list, "%s, ", *field);
	return fail(err, ENOENT,
		    "\"%.*s\" is none of the terms %sconfig, config1, config2, period, freq, name",
		    STR_ARG(key), buf_text(&list));
}

static bool read_format(const struct setting *setting, struct str key, struct buf *out)
{
	return setting->part->pmu && file_read(out, PMU_FOLDER "/%s/format/%.*s", setting->sysfs,
					       setting->part->pmu, STR_ARG(key));
}

static bool set_field(const struct setting *setting, struct str term, struct err *err)
{
	SCOPED(buf_free) struct buf format = { 0 };
	struct perf_event_attr *attr = &setting->part->attr;
	struct str key = take_key(&term);
	bool is_rate = str_is(key, "period") || str_is(key, "freq");
	__u64 *word = is_rate ? &attr->sample_period : config_word(attr, key);
	uint64_t value = 1;

	if (str_is(key, "name"))
		return terms_name(setting->given).len || fail(err, EINVAL, "name needs a value");
	if (!word && !read_format(setting, key, &format))
		return refuse_key(setting, key, err);
	/* A named event leaves this one to the user. */
	if (str_is(term, "?"))
		return find_value(setting->given, key).len ||
		       fail(err, EINVAL, "it needs a value for %.*s", STR_ARG(key));
	if ((term.ptr || word) && (!num_parse_integer(term, &value) || (is_rate && !value)))
		return fail(err, EINVAL, "%.*s takes a number%s, not \"%.*s\"", STR_ARG(key),
			    is_rate ? " above 0" : "", STR_ARG(term));
	if (!word)
		return deposit(attr, buf_str(&format), key, value, err);
	*word = value;
	if (is_rate)
		attr->freq = str_is(key, "freq");
	return true;
}

static void adopt_attributes(const struct setting *setting, struct str name)
{
	SCOPED(buf_free) struct buf text = { 0 };
	struct event *event = setting->event;
	const char *sysfs = setting->sysfs, *pmu = setting->part->pmu;

	if (pmu_read_event(sysfs, pmu, name, ".scale", &text))
		num_parse_real(buf_str(&text), &event->scale);
	if (!event->unit && pmu_read_event(sysfs, pmu, name, ".unit", &text))
		event->unit = str_dup(buf_str(&text));
	event->snapshot = pmu_read_event(sysfs, pmu, name, ".snapshot", &text);
}

/* Takes a word that names an event rather than a field. */
static enum lookup set_event(const struct setting *setting, struct str word, struct err *err)
{
	SCOPED(buf_free) struct buf definition = { 0 };
	const char *sysfs = setting->sysfs, *pmu = setting->part->pmu;
	uint32_t type;
	uint64_t config;

	if (setting->event->kind != EVENT_PMU || memchr(word.ptr, '=', word.len) ||
	    read_format(setting, word, &definition))
		return LOOKUP_UNKNOWN;
	bool is_core = pmu_is_core(sysfs, pmu);

	if (is_core && generic_find(word))
		setting->event->generic = generic_find(word);
	if (pmu_read_event(sysfs, pmu, word, "", &definition)) {
		for (struct str rest = buf_str(&definition), term; terms_split(&rest, ',', &term);)
			if (!set_field(setting, term, err))
				return LOOKUP_FAILED;
		adopt_attributes(setting, word);
		return LOOKUP_FOUND;
	}
	if (!generic_parse_core(word, &type, &config) || (!is_core && type != PERF_TYPE_RAW))
		return LOOKUP_UNKNOWN;
	pmu_aim_part(setting->part, type, config);
	return LOOKUP_FOUND;
}

bool terms_apply(const char *sysfs, struct event *event, struct event_part *part, struct str terms,
		 struct err *err)
{
	struct setting setting = { sysfs, event, part, terms };
	const char *named = NULL;

	/* The named event first, so that fields override it wherever they stand. */
	for (struct str rest = terms, term; terms.len && terms_split(&rest, ',', &term);) {
		enum lookup result = set_event(&setting, term, err);

		if (result == LOOKUP_FAILED)
			return false;
		if (result == LOOKUP_FOUND && named)
			return fail(err, EINVAL, "it names two events; give each its own slashes");
		if (result == LOOKUP_FOUND)
			named = term.ptr;
	}
	for (struct str rest = terms, term; terms.len && terms_split(&rest, ',', &term);)
		if (term.ptr != named && !set_field(&setting, term, err))
			return false;
	return true;
}
