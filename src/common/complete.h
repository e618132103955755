/* What a tool answers when a shell asks "TOOL --complete WORD... UNFINISHED".
 * The first line says what belongs there: "words", "files", "folders", or "command N" if the words
 * from the Nth on are another command line. After "words", each line is a whole word to put in
 * place of the unfinished one, a TAB and a description. */
#pragma once
#include "common/opt.h"

struct completion {
	char **words; /* ends with NULL */
	struct str kept; /* the front of the unfinished word, such as "--sort=comm," */
	struct str begun; /* the rest of it */
};

/* Writes the value if it continues what is begun. description may be NULL. */
void complete_offer(const struct completion *completion, struct str value, const char *description);
/* tables ends with NULL. */
_Noreturn void complete_answer(const struct usage *usage, const struct opt *const tables[],
			       char **words);
