#include "stream/samples.h"

void samples_add_columns(struct columns *columns)
{
	columns_add(columns, "time", COLUMN_TIME);
	columns_add(columns, "cpu", COLUMN_INT);
	columns_add(columns, "pid", COLUMN_INT);
	columns_add(columns, "tid", COLUMN_INT);
	columns_add(columns, "comm", COLUMN_TEXT);
	columns_add(columns, "event", COLUMN_TEXT);
	columns_add(columns, "period", COLUMN_INT);
	columns_add(columns, "mode", COLUMN_TEXT);
	columns_add(columns, "ip", COLUMN_HEX);
}
