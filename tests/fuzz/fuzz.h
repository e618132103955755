/* What the fuzz targets share. They run in the folder that tests/fuzz/seed has filled. */
#pragma once
#include <assert.h>
#include <stdint.h>

#include "base/file.h"
#include "import/import.h"

/* The one file that paths in an input can lead to, and where seeds have it mapped. */
#define FUZZ_PROGRAM "/fuzz/program"
enum { FUZZ_BASE = 0x400000, FUZZ_MAPPED = 0x10000, FUZZ_STACK = 0x7ff00000 };

/* Each target defines this. */
void fuzz(struct str input);

/* A file that holds the bytes, at its start. The caller closes it. */
int fuzz_file(struct str bytes);
/* Flushes and frees a writer to a fuzz_file, which must now hold nothing or a sound stream. */
void fuzz_check_stream(struct writer *writer);
/* Checks what an importer makes of the input. Takes the descriptor. */
void fuzz_import(bool (*import)(const struct import *, struct err *), int fd);
