/* histo: adds up records by any keys. */
#include "common/collect.h"
#include "common/stage.h"
#include "histo/live.h"
#include "histo/output.h"
#include "histo/settle.h"

/* Nothing is freed: for a million rows that would take longer than to write them. */
static struct histo {
	struct options options;
	struct records records;
	struct hist hist;
	struct report report;
	struct live live;
} histo;

static void on_columns(const struct reader *reader, const struct catalog *catalog, void *context)
{
	struct histo *run = context;

	if (!run->options.has_keys)
		settle_keys(&run->options, reader, catalog);
}

static void on_item(struct intake *intake, enum item item, void *context)
{
	struct histo *run = context;

	if (run->options.is_live)
		live_take(&run->live, intake, item);
}

int main(int argc, char **argv)
{
	struct writer *writer = stage_output();

	stage_init("histo");
	stage_writes_records(STREAM_HISTOGRAM);
	options_parse(&histo.options, argc, argv);
	records_open(&histo.records, histo.options.paths, histo.options.separator);
	histo.live = (struct live){ &histo.options, &histo.records.input };
	/* At once, so that the next stage can tell our death from empty input. */
	live_begin_section(&histo.live);
	stage_flush();
	hist_init(&histo.hist, &histo.options.hist);
	collect_all(
		&(struct collector){ &histo.records, &histo.hist, on_columns, on_item, &histo });
	live_begin_section(&histo.live);
	output_write(&histo.options, &histo.hist, &histo.report, writer);
	if (!histo.records.input.incomplete)
		quality_write_end(&histo.hist.quality, &writer->buf);
	input_finish(&histo.records.input);
}
