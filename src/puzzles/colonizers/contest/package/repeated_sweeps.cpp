// Sweeps the whole board for cells to clear, until a sweep finds none.

#include "rules.h"

bool is_cleared[MAX_CELLS];

bool can_take_mine(const Planet& planet) {
    for (int cell = 0; cell < planet.cells; cell++) {
        is_cleared[cell] = cell == planet.start;
    }
    Strength strength = planet.strengths[planet.start];
    for (bool has_grown = true; has_grown && !is_cleared[planet.mine];) {
        has_grown = false;
        for (int cell = 0; cell < planet.cells; cell++) {
            bool is_in_reach = false;
            planet.for_each_neighbour(cell, [&](int next) { is_in_reach |= is_cleared[next]; });
            if (is_cleared[cell] || !is_in_reach || strength < planet.needed(cell)) continue;
            strength = add(strength, planet.strengths[cell]);
            is_cleared[cell] = true;
            has_grown = true;
        }
    }
    return is_cleared[planet.mine];
}

int main() {
    answer_each_case(can_take_mine);
}
