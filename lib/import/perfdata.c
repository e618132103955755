/* The containers that perf's records come in: a file, a pipe, and a folder of files. */
#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/packed.h"
#include "binary/elffile.h"
#include "import/scratch.h"
#include "import/walk.h"
#include "stream/format.h"

enum { READ_SIZE = 256 << 10 };

static struct place at_offset(uint64_t offset)
{
	return (struct place){ offset };
}

static bool fail_to_read(struct walk *walk, const char *name)
{
	struct err err;

	err_fill_errno(&err, "cannot read %s", name);
	return walk_fail_with(walk, &err);
}

static bool map_file(struct walk *walk, int fd, const char *name, struct str *file)
{
	struct stat status;

	*file = STR("");
	if (fstat(fd, &status) < 0)
		return fail_to_read(walk, name);
	if (!status.st_size)
		return true;
	const char *data = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, fd, 0);

	if (data == MAP_FAILED)
		return fail_to_read(walk, name);
	*file = (struct str){ data, status.st_size };
	array_push(&walk->mappings, *file);
	return true;
}

/* Absent if it does not lie within the file. */
static struct str section_of(struct str file, struct format_section section)
{
	struct cursor at = cursor_over(file);

	cursor_bytes(&at, section.offset);
	struct str bytes = cursor_bytes(&at, section.size);

	return at.overrun ? (struct str){ 0 } : bytes;
}

static bool check_magic(struct walk *walk, struct str start)
{
	const char *trouble =
		!start.len ? "is empty"
		: str_starts(start, "2ELIFREP")
			? "is from a big-endian machine, which is not supported"
		: str_starts(start, "PERFFILE")
			? "has the format of perf before Linux 3.4, which is not supported"
		: str_starts(start, STREAM_MAGIC)
			? "is a record stream already; give it to symbolize"
		: !str_starts(start, FORMAT_MAGIC)
			? "is not a perf.data file; for text, give --from script or --from folded"
			: NULL;
	struct err err;

	if (trouble) {
		const char *advice = packed_advice(start);

		err_fill(&err, EINVAL, "%s%s %s", walk->import->name, advice ? ":" : "",
			 advice ?: trouble);
		return walk_fail_with(walk, &err);
	}
	return start.len >= FORMAT_PIPE_HEADER_SIZE ||
	       walk_fail(walk, at_offset(start.len), "the file ends within its header");
}

static bool is_pipe_format(struct str start)
{
	struct cursor at = cursor_over(start);

	cursor_bytes(&at, strlen(FORMAT_MAGIC));
	return cursor_u64(&at) == FORMAT_PIPE_HEADER_SIZE;
}

static bool read_events(struct walk *walk, struct str file, const struct format_file_header *header)
{
	struct cursor at = cursor_over(section_of(file, header->attrs));
	struct format_section ids;
	uint64_t all_ids = 0;

	if (header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof ids || !at.left ||
	    at.left % header->attr_size)
		return walk_fail(walk, at_offset(offsetof(struct format_file_header, attr_size)),
				 "the list of events is damaged or cut off");
	while (at.left) {
		struct str attr = cursor_bytes(&at, header->attr_size - sizeof ids);

		cursor_read(&at, &ids, sizeof ids);
		struct str listed = section_of(file, ids);

		all_ids += listed.len;
		if ((ids.size && !listed.ptr) || all_ids > file.len)
			return walk_fail(walk, at_offset(at.at - sizeof ids - file.ptr),
					 "an event's ids lie outside the file");
		recording_add_event(&walk->recording, attr, listed);
	}
	recording_take_event_types(&walk->recording, section_of(file, header->event_types));
	return true;
}

static bool has_feature(const struct format_file_header *header, unsigned feature)
{
	return header->features[feature / 64] >> feature % 64 & 1;
}

/* After the data comes the place of each feature that the header has a bit for. */
static void read_features(struct walk *walk, struct str file,
			  const struct format_file_header *header)
{
	struct cursor at = cursor_over(file);

	cursor_bytes(&at, header->data.offset + header->data.size);
	for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
		struct format_section section;

		if (!has_feature(header, feature))
			continue;
		cursor_read(&at, &section, sizeof section);
		struct str bytes = section_of(file, section);

		if (at.overrun || !bytes.ptr)
			walk_fail(walk, at_offset(file.len),
				  "the file ends before section %u of its description", feature);
		else if (bytes.len && !recording_take_feature(&walk->recording, feature, bytes))
			walk_fail(walk, at_offset(section.offset),
				  "section %u of the file's description is damaged", feature);
	}
}

static bool walk_whole(struct walk *walk, struct place place, struct str bytes)
{
	struct walk_series series = { place, .lasting = true };

	if (!walk_records(walk, &series, &bytes))
		return false;
	walk_end_series(walk, &series, bytes);
	return true;
}

/* perf record --threads writes the records of each thread to a file of its own. */
static void read_parts(struct walk *walk)
{
	for (uint32_t part = 0;; part++) {
		AUTO_FREE char *path = xasprintf("%s/data.%" PRIu32, walk->import->folder, part);
		AUTO_CLOSE int fd = elffile_open(AT_FDCWD, path);
		struct str file;

		if (fd < 0 && errno != ENOENT)
			fail_to_read(walk, path);
		if (fd < 0 || !map_file(walk, fd, path, &file))
			return;
		walk_whole(walk, (struct place){ .file = part + 1 }, file);
	}
}

static void read_file_format(struct walk *walk, struct str file)
{
	struct format_file_header header;
	struct cursor at = cursor_over(file);

	cursor_read(&at, &header, sizeof header);
	if (at.overrun) {
		walk_fail(walk, at_offset(file.len), "the file ends within its header");
		return;
	}
	if (!read_events(walk, file, &header))
		return;
	struct str data = section_of(file, header.data);

	/* perf fills in the size last of all. */
	if (data.len)
		read_features(walk, file, &header);
	else
		data = str_between(file.ptr + MIN(header.data.offset, file.len),
				   file.ptr + file.len);
	if (data.len < header.data.size || !header.data.size)
		walk_fail(
			walk, at_offset(file.len), "%s",
			header.data.size
				? "the file ends before its records do"
				: "the recording was never finished; perf was killed, or is still running");
	walk->ignores_rounds = has_feature(&header, FEATURE_DIR_FORMAT);
	if (walk->ignores_rounds && !walk->import->folder)
		walk_fail(walk, at_offset(offsetof(struct format_file_header, features)),
			  "the samples are in the files beside this one; name their folder");
	walk_whole(walk, at_offset(header.data.offset), data);
	if (walk->ignores_rounds && walk->import->folder)
		read_parts(walk);
}

static void read_mapped(struct walk *walk, int fd)
{
	struct str file;

	if (!map_file(walk, fd, walk->import->name, &file) || !check_magic(walk, file))
		return;
	if (is_pipe_format(file))
		walk_whole(walk, at_offset(FORMAT_PIPE_HEADER_SIZE),
			   str_between(file.ptr + FORMAT_PIPE_HEADER_SIZE, file.ptr + file.len));
	else
		read_file_format(walk, file);
}

/* False at the end of input. */
static bool read_more(struct walk *walk, struct buf *unread)
{
	writer_flush(walk->import->output);
	ssize_t got = file_read_some(walk->import->fd, buf_reserve(unread, READ_SIZE), READ_SIZE);

	if (got < 0)
		return fail_to_read(walk, walk->import->name);
	unread->len += got;
	return got;
}

/* The file format keeps names and build ids at its end, so all of it must be at hand. */
static void read_through_scratch(struct walk *walk, struct buf *unread)
{
	struct err err;
	AUTO_CLOSE int fd = scratch_open(&err);
	bool sound = fd >= 0;

	for (bool more = true; sound && more; more = sound && read_more(walk, unread)) {
		sound = file_write_all(fd, buf_str(unread)) || scratch_fail(&err);
		unread->len = 0;
	}
	if (sound)
		read_mapped(walk, fd);
	else
		walk_fail_with(walk, &err);
}

static void read_piped(struct walk *walk)
{
	SCOPED(buf_free) struct buf unread = { 0 };
	struct walk_series series = { at_offset(FORMAT_PIPE_HEADER_SIZE) };

	while (unread.len < FORMAT_PIPE_HEADER_SIZE && read_more(walk, &unread))
		;
	if (!check_magic(walk, buf_str(&unread)))
		return;
	if (!is_pipe_format(buf_str(&unread))) {
		read_through_scratch(walk, &unread);
		return;
	}
	size_t header_size = FORMAT_PIPE_HEADER_SIZE;

	do {
		struct str rest = str_between(unread.data + header_size, unread.data + unread.len);

		if (!walk_records(walk, &series, &rest))
			return;
		memmove(unread.data, rest.ptr, rest.len);
		unread.len = rest.len;
		header_size = 0;
	} while (read_more(walk, &unread));
	walk_end_series(walk, &series, buf_str(&unread));
}

bool import_perf_data(const struct import *import, struct err *err)
{
	struct walk walk;
	struct stat status;

	walk_begin(&walk, import);
	if (fstat(import->fd, &status) == 0 && S_ISREG(status.st_mode)) {
		walk.replay.machine.written_utc_ns =
			status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
		read_mapped(&walk, import->fd);
	} else {
		read_piped(&walk);
	}
	if (!walk.recording.events.count)
		walk_fail(&walk, at_offset(FORMAT_PIPE_HEADER_SIZE), "the recording has no events");
	return walk_finish(&walk, err);
}
