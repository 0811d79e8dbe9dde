// Gives each function a short name of its own, for viewers that know functions by name alone.
#ifndef CALLPROF_LABELS_H
#define CALLPROF_LABELS_H

#include "report/model/profile.h"

// What NO_FUNCTION stands for: as a caller, the top of every thread; in a path, the marked leaf.
#define ROOT_LABEL "[all threads]"
#define OTHER_CALLS_LABEL "[other calls]"

// Changes a label to suit one format.
typedef void label_adapter(GString *label);

// A new array of distinct, printable texts, indexed by function id. A label is `func` where that is
// unique, and otherwise adds the parameters, the source or the id. `adapt` may be NULL.
GPtrArray *labels_new(const struct profile *profile, const char *no_function, label_adapter *adapt);

// A new copy of valid UTF-8 on one line: what cannot be seen, a space at either end included, has
// become \xNN.
char *label_printable(const char *text);

// `worker (pid 40, tid 41)` or `./app (pid 40 on node1)`, printable. The caller frees the result.
char *label_thread(const struct profile *profile, uint32_t index);
char *label_process(const struct profile *profile, uint32_t index);

#endif
