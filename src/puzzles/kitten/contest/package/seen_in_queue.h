bool is_new(State state) {
    for (int node = 0; node < queued; node++) {
        if (queue[node].state.cat == state.cat && queue[node].state.dog == state.dog) return false;
    }
    return true;
}
