// Clearing a cell never hurts, and the player can walk to any cell beside a cleared one. So this
// clears such cells while it can. Those that need more strength wait in a heap, the easiest first.

#include <queue>
#include <vector>

#include "rules.h"

struct Fight {
    Strength needed;
    int cell;

    bool operator<(const Fight& other) const {
        return needed > other.needed;
    }
};

bool is_seen[MAX_CELLS];

bool can_take_mine(const Planet& planet) {
    for (int cell = 0; cell < planet.cells; cell++) {
        is_seen[cell] = cell == planet.start;
    }
    std::vector<int> beatable = {planet.start};
    std::priority_queue<Fight> waiting;
    Strength strength = 0;
    while (!beatable.empty()) {
        int cell = beatable.back();
        beatable.pop_back();
        if (cell == planet.mine) return true;
        strength = add(strength, planet.strengths[cell]);
        planet.for_each_neighbour(cell, [&](int next) {
            if (is_seen[next]) return;
            is_seen[next] = true;
            Strength needed = planet.needed(next);
            if (needed <= strength) {
                beatable.push_back(next);
            } else {
                waiting.push({needed, next});
            }
        });
        for (; !waiting.empty() && waiting.top().needed <= strength; waiting.pop()) {
            beatable.push_back(waiting.top().cell);
        }
    }
    return false;
}

int main() {
    answer_each_case(can_take_mine);
}
