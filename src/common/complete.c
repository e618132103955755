#include "common/complete.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/dict.h"
#include "base/file.h"
#include "common/stage.h"
#include "hist/keys.h"
#include "stream/escape.h"

enum { HEADER_BYTES = 64 << 10 };

void complete_offer(const struct completion *completion, struct str value, const char *description)
{
	struct buf *out = &stage_output()->buf;
	struct str begun = completion->begun;

	if (value.len < begun.len || !str_equal((struct str){ value.ptr, begun.len }, begun))
		return;
	/* Names from a file end up on a command line. */
	for (size_t i = 0; i < value.len; i++)
		if (!isalnum((unsigned char)value.ptr[i]) &&
		    (!value.ptr[i] || !strchr("_-.:/=%", value.ptr[i])))
			return;
	buf_add(out, completion->kept);
	buf_add(out, value);
	buf_add_char(out, '\t');
	escape_message(out, str_of(description));
	buf_add_char(out, '\n');
}

static void add_columns_of_file(struct dict *keys, const char *path)
{
	SCOPED(buf_free) struct buf head = { 0 };
	struct stat status;

	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return;
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got = file_read_some(fd, buf_reserve(&head, HEADER_BYTES), HEADER_BYTES);

	head.len = got > 0 ? (size_t)got : 0;
	for (struct str rest = buf_str(&head), line; str_split(&rest, '\n', &line);)
		if (str_skip(&line, "#fields\t"))
			for (struct str name; str_split(&line, '\t', &name);)
				dict_put(keys, name, NULL);
}

/* The keys that the tools know, and the columns of the streams that are named on the line. */
static void offer_keys(const struct completion *completion)
{
	SCOPED(dict_free) struct dict keys = { 0 };

	for (size_t i = 0; key_known_at(i); i++)
		dict_put(&keys, str_of(key_known_at(i)), NULL);
	for (char **word = completion->words; *word; word++)
		add_columns_of_file(&keys, *word);
	dict_each(char, key, &keys)
		complete_offer(completion, dict_key(&keys, key), NULL);
}

static void answer(const char *what)
{
	writer_line(stage_output(), str_of(what));
}

/* What kind of value it is follows from its name in --help. */
static void complete_value(struct completion *completion, const struct opt *opt)
{
	struct str name = str_of(opt->arg), begun = completion->begun;
	const char *end = begun.ptr + begun.len, *item = end;

	if (str_is(name, "FILE") || str_is(name, "PATH") || str_is(name, "DIR")) {
		answer(str_is(name, "DIR") ? "folders" : "files");
		return;
	}
	answer("words");
	while (item > begun.ptr && !strchr(",{+", item[-1]))
		item--;
	completion->kept = str_between(completion->kept.ptr, item);
	completion->begun = str_between(item, end);
	if (opt->values)
		opt->values(completion);
	else if (str_is(name, "KEYS") || str_is(name, "COLUMN") || strcmp(opt->name, "fields") == 0)
		offer_keys(completion);
	else if (strchr(opt->arg, '|') && opt->arg[0] != '[')
		for (struct str choice; str_split(&name, '|', &choice);)
			complete_offer(completion, choice, NULL);
}

static const struct opt *find(const struct opt *const tables[], struct str name, int letter)
{
	for (; *tables; tables++)
		for (const struct opt *opt = *tables; opt->name; opt++)
			if (letter ? opt->id == letter : str_is(name, opt->name))
				return opt;
	return NULL;
}

/* The option in the word that takes a value, or NULL. *value is absent if the word lacks it. */
static const struct opt *find_valued(const struct opt *const tables[], struct str word,
				     struct str *value)
{
	const struct opt *opt = NULL;
	struct str name = word;

	if (str_skip(&word, "--")) {
		str_split(&word, '=', &name);
		opt = find(tables, name, 0);
		*value = word;
		return opt && opt->arg ? opt : NULL;
	}
	for (size_t at = 1;
	     at < word.len && (opt = find(tables, name, (unsigned char)word.ptr[at])); at++) {
		if (opt->arg) {
			*value = at + 1 < word.len
					 ? str_between(word.ptr + at + 1, word.ptr + word.len)
					 : (struct str){ 0 };
			return opt;
		}
	}
	return NULL;
}

static void offer_options(const struct completion *completion, const struct opt *const tables[])
{
	answer("words");
	for (; *tables; tables++) {
		for (const struct opt *opt = *tables; opt->name; opt++) {
			AUTO_FREE char *word = xasprintf("--%s", opt->name);

			complete_offer(completion, str_of(word), opt->help ?: opt[-1].help);
		}
	}
}

static void complete_word(const struct usage *usage, const struct opt *const tables[], char **words,
			  char **last)
{
	struct completion completion = { words, { *last, 0 }, str_of(*last) };
	bool options_ended = false;
	const struct opt *opt;
	struct str value;

	for (char **word = words; word <= last; word++) {
		bool is_option = !options_ended && (*word)[0] == '-';

		if (!is_option && usage->runs_command) {
			buf_printf(&stage_output()->buf, "command %td\n", word - words + 1);
			return;
		}
		if (word == last || !is_option)
			continue;
		options_ended = strcmp(*word, "--") == 0;
		opt = find_valued(tables, str_of(*word), &value);
		if (opt && !value.ptr && opt->arg[0] != '[' && ++word == last) {
			complete_value(&completion, opt);
			return;
		}
	}
	if (options_ended || (*last)[0] != '-') {
		answer(usage->operands ? "words" : "files");
		if (usage->operands)
			usage->operands(&completion);
	} else if ((opt = find_valued(tables, completion.begun, &value)) && value.ptr) {
		completion.kept = str_between(*last, value.ptr);
		completion.begun = value;
		complete_value(&completion, opt);
	} else {
		offer_options(&completion, tables);
	}
}

void complete_answer(const struct usage *usage, const struct opt *const tables[], char **words)
{
	char **last = words;

	if (!*words)
		stage_usage("--complete needs the words of a command line");
	while (last[1])
		last++;
	complete_word(usage, tables, words, last);
	stage_exit(0);
}
