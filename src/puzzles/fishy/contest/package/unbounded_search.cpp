// Searches breadth-first for the target, however many days that takes, and only then looks at the
// limit.

#include <vector>

#include "rules.h"

struct Node {
    State state;
    int day;
};

bool has(const std::vector<Node>& queue, State state) {
    for (const Node& node : queue) {
        const State& old = node.state;
        if (old.fish == state.fish && old.row == state.row && old.column == state.column)
            return true;
    }
    return false;
}

bool can_reach_target(const Tank& tank) {
    std::vector<Node> queue = {{tank.start, 0}};
    for (size_t head = 0; head < queue.size(); head++) {
        Node node = queue[head];
        if (node.state.fish == tank.target) return node.day <= tank.days;
        for (int move = 0; move < MOVES; move++) {
            State next = node.state;
            if (tank.pass_day(next, move) && !has(queue, next))
                queue.push_back({next, node.day + 1});
        }
    }
    return false;
}

int main() {
    Tank tank;
    if (!tank.read()) return 1;
    std::puts(can_reach_target(tank) ? "Yes" : "No");
}
