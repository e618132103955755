#include "fuzz.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stream/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int open_only_program(int root, const char *path) __asm__("__wrap_elffile_open");

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct str){ (const char *)data, size });
	return 0;
}

/* Linked in place of elffile_open, so that a made-up path opens nothing of the machine's. */
int open_only_program(int root, const char *path)
{
	(void)root;
	errno = ENOENT;
	return strcmp(path, FUZZ_PROGRAM) == 0 ? open("program", O_RDONLY | O_CLOEXEC) : -1;
}

int fuzz_file(struct str bytes)
{
	int fd = memfd_create("fuzz", MFD_CLOEXEC);
	bool written = file_write_all(fd, bytes);

	assert(written);
	lseek(fd, 0, SEEK_SET);
	return fd;
}

void fuzz_check_stream(struct writer *writer)
{
	SCOPED(reader_close) struct reader reader;
	struct err err;

	writer_flush(writer);
	buf_free(&writer->buf);
	lseek(writer->fd, 0, SEEK_SET);
	reader_open(&reader, writer->fd, "output");
	for (enum item item; writer->flushed && (item = reader_next(&reader, &err)) != ITEM_EOF;) {
		if (item == ITEM_FAILED) {
			file_write_all(STDERR_FILENO, str_of(err.text));
			abort();
		}
	}
}

static void ignore_warning(const char *text)
{
	(void)text;
}

void fuzz_import(bool (*import)(const struct import *, struct err *), int fd)
{
	AUTO_CLOSE int out = fuzz_file(STR(""));
	struct writer writer = { .fd = out };
	struct err err = { 0 };
	bool whole = import(&(struct import){ .fd = fd,
					      .name = "input",
					      .max_frames = 64,
					      .stitch_lbr = true,
					      .output = &writer,
					      .warn = ignore_warning },
			    &err);

	assert(whole || *err.text);
	fuzz_check_stream(&writer);
	close(fd);
}
