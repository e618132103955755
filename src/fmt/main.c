/* fmt and pmu-fmt: render a record stream. */
#include "common/stage.h"
#include "fmt/formats.h"
#include "fmt/handover.h"

int main(int argc, char **argv)
{
	bool has_short_name = str_is(str_basename(str_of(argv[0])), "fmt");
	static struct options options;
	static struct section section;

	/* Before stage_init, which changes signals and descriptors. */
	if (has_short_name)
		handover_prose(argc, argv);
	stage_init(has_short_name ? "fmt" : "pmu-fmt");
	options_parse(&options, argc, argv);
	section_open(&section, options.paths, options.from_separator);
	if (options.format == FORMAT_TABLE)
		tables_run(&section, &options);
	else if (options.format == FORMAT_SEPARATED || options.format == FORMAT_JSON)
		exports_run(&section, &options);
	else
		stacks_run(&section, &options);
	input_finish(section.input);
}
