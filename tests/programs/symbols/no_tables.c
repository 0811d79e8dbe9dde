// Built with a frame pointer but no unwind tables, which tempts an unwinder to guess.
void call_without_tables(void (*callback)(void)) {
    callback();
}
