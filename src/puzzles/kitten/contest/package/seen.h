// One bit for each state, so that all fit in the cache.
unsigned seen[CELLS * CELLS / 32];

bool is_new(State state) {
    unsigned key = state.dog * CELLS + state.cat;
    unsigned before = seen[key / 32];
    seen[key / 32] |= 1u << key % 32;
    return seen[key / 32] != before;
}
