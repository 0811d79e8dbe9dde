// Writes a profile as one self-contained web page.
#ifndef CALLPROF_HTML_H
#define CALLPROF_HTML_H

#include "report/formats/format.h"

report_writer html_write;

#endif
