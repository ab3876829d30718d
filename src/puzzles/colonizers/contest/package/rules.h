// One case, and what it takes to clear a cell.

#include <cstdint>
#include <cstdio>

constexpr bool MINE_IS_FREE = false;
constexpr int MAX_CELLS = 1000000;

using Strength = std::uint64_t;
// This beats every cell, so a sum needn't go higher.
constexpr Strength ENOUGH = 2000000000000000000;

inline Strength add(Strength strength, Strength gain) {
    return strength + gain < ENOUGH ? strength + gain : ENOUGH;
}

// An input has up to 20 MB, for which scanf is slow.
inline int read_byte() {
    static char buffer[1 << 16];
    static size_t next = 0;
    static size_t end = 0;
    if (next == end) {
        next = 0;
        end = std::fread(buffer, 1, sizeof buffer, stdin);
    }
    return next < end ? buffer[next++] : EOF;
}

inline std::uint64_t read_number() {
    int symbol = read_byte();
    while (symbol != EOF && symbol < '0') {
        symbol = read_byte();
    }
    std::uint64_t number = 0;
    for (; symbol >= '0'; symbol = read_byte()) {
        number = 10 * number + (symbol - '0');
    }
    return number;
}

// Cells are numbered in reading order.
struct Planet {
    int columns;
    int cells;
    int start;
    int mine;
    Strength strengths[MAX_CELLS];

    void read() {
        int rows = read_number();
        columns = read_number();
        cells = rows * columns;
        for (int cell = 0; cell < cells; cell++) {
            strengths[cell] = read_number();
        }
        start = read_cell();
        mine = read_cell();
    }

    int read_cell() const {
        int row = read_number() - 1;
        return row * columns + read_number() - 1;
    }

    template <class Visit>
    void for_each_neighbour(int cell, Visit visit) const {
        int column = cell % columns;
        if (cell >= columns) visit(cell - columns);
        if (column > 0) visit(cell - 1);
        if (column < columns - 1) visit(cell + 1);
        if (cell + columns < cells) visit(cell + columns);
    }

    bool is_enemy(int cell) const {
        return !(MINE_IS_FREE && cell == mine);
    }

    // The least strength that wins the fight and survives the revenge. A cleared neighbour may be
    // counted too, since its strength is part of the player's.
    Strength needed(int cell) const {
        if (!is_enemy(cell)) return 0;
        Strength gain = strengths[cell];
        Strength least = gain + 1;
        for_each_neighbour(cell, [&](int next) {
            if (is_enemy(next) && strengths[next] > least + gain) least = strengths[next] - gain;
        });
        return least;
    }
};

inline void answer_each_case(bool can_take_mine(const Planet&)) {
    static Planet planet;
    for (int cases = read_number(); cases > 0; cases--) {
        planet.read();
        std::puts(planet.start == planet.mine || can_take_mine(planet) ? "UNOBTANIUM"
                                                                       : "UNOBTAINABLE");
    }
}
