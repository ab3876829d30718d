// Tries every walk of the urchin. With at most 8 days there are few enough.

#include "rules.h"

Tank tank;

bool can_reach_target(State state, int day) {
    if (state.fish == tank.target) return true;
    if (day == tank.days) return false;
    for (int move = 0; move < MOVES; move++) {
        State next = state;
        if (tank.pass_day(next, move) && can_reach_target(next, day + 1)) return true;
    }
    return false;
}

int main() {
    if (!tank.read()) return 1;
    std::puts(can_reach_target(tank.start, 0) ? "Yes" : "No");
}
