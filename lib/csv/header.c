#include "csv/header.h"

#include "base/num.h"
#include "stream/escape.h"

static const char separators[] = ",;\t|";

/* Takes the next line that holds more than blanks and separators. */
static struct str next_line(struct str *rest)
{
	const char *at = rest->ptr, *end = at + rest->len, *line = at;
	bool has_text = false;

	for (; at < end; at++) {
		if (*at != '\n' && *at != '\r')
			has_text |= *at != ' ' && !(*at && strchr(separators, *at));
		else if (has_text)
			break;
		else
			line = at + 1;
	}
	*rest = str_between(at, end);
	return str_between(line, at);
}

bool header_is_plausible(struct str start)
{
	struct str line = next_line(&start), first = { 0 };
	double number;

	for (size_t i = 0; i < line.len; i++)
		if ((unsigned char)line.ptr[i] < ' ' && line.ptr[i] != '\t')
			return false;
	if (!line.len)
		return false;
	str_split(&line, '\t', &first);
	return !line.ptr || !(num_parse_real(first, &number) || str_starts(first, "#"));
}

static size_t count_unquoted(struct str line, char separator)
{
	size_t count = 0;
	bool quoted = false;

	for (size_t i = 0; i < line.len; i++) {
		quoted ^= line.ptr[i] == '"';
		count += !quoted && line.ptr[i] == separator;
	}
	return count;
}

static char commonest_separator(struct str line)
{
	char best = 0;
	size_t most = 0;

	for (const char *separator = separators; *separator; separator++) {
		size_t count = count_unquoted(line, *separator);

		if (count > most) {
			most = count;
			best = *separator;
		}
	}
	return best;
}

char header_find_separator(struct str start)
{
	struct str header = next_line(&start), second = next_line(&start);
	char separator = commonest_separator(header);

	if (separator)
		return separator;
	/* One column, or a title. Stacks are full of semicolons, but titles have spaces. */
	return memchr(header.ptr, ' ', header.len) ? commonest_separator(second) ?: ',' : ',';
}

char *header_fold(struct str cell)
{
	struct buf name = { 0 };

	for (struct str word; (word = str_word(&cell)).len;) {
		if (name.len)
			buf_add_char(&name, '_');
		escape_text(&name, word);
	}
	for (size_t i = 0; i < name.len; i++)
		if (name.data[i] >= 'A' && name.data[i] <= 'Z')
			name.data[i] += 'a' - 'A';
	return buf_text(&name);
}
