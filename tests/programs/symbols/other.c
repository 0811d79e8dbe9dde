// A second unit, whose static function shares a name with one in plain.c.
static int hidden(int value) {  // is hidden
    return value + 7;
}

int other(int value) {  // is other
    return hidden(value);
}
