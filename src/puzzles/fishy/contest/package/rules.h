// The tank, and one day of play.

#include <cstdint>
#include <cstdio>

constexpr int ORIGIN = 0;
constexpr bool MAY_WAIT = false;
constexpr bool ERASES_FIRST = false;
// The limit on days, or -1 if the input gives it.
constexpr int FIXED_DAYS = -1;

constexpr int MOVES = MAY_WAIT ? 5 : 4;
constexpr int DOWN[] = {-1, 1, 0, 0, 0};
constexpr int RIGHT[] = {0, 0, -1, 1, 0};

// A set of cells, with a byte for each row.
using Cells = std::uint64_t;
constexpr Cells FIRST_COLUMN = 0x0101010101010101;
constexpr Cells LAST_COLUMN = FIRST_COLUMN << 7;

inline Cells cell(int row, int column) {
    return Cells{1} << (8 * row + column);
}

// One step of Life, which counts the neighbours of all cells at once.
inline Cells life(Cells fish) {
    Cells left = fish >> 1 & ~LAST_COLUMN;
    Cells right = fish << 1 & ~FIRST_COLUMN;
    Cells shifted[] = {left,      right,     fish << 8,  fish >> 8,
                       left << 8, left >> 8, right << 8, right >> 8};
    Cells at_least[5] = {~Cells{0}};
    for (Cells neighbours : shifted) {
        for (int count = 4; count > 0; count--) {
            at_least[count] |= at_least[count - 1] & neighbours;
        }
    }
    return (at_least[3] | (at_least[2] & fish)) & ~at_least[4];
}

struct State {
    Cells fish;
    int row;
    int column;
};

struct Tank {
    int side = 0;
    int days = 0;
    Cells whole = 0;
    Cells target = 0;
    State start = {};

    // Fails if the input ends too soon.
    bool read() {
        if (std::scanf("%d %d %d %d", &side, &days, &start.row, &start.column) != 4) return false;
        if (FIXED_DAYS >= 0) days = FIXED_DAYS;
        start.row -= ORIGIN;
        start.column -= ORIGIN;
        return read_fish(start.fish) && read_fish(target);
    }

    bool read_fish(Cells& fish) {
        for (int row = 0; row < side; row++) {
            for (int column = 0; column < side; column++) {
                char symbol;
                if (std::scanf(" %c", &symbol) != 1) return false;
                if (symbol == '1') fish |= cell(row, column);
                whole |= cell(row, column);
            }
        }
        return true;
    }

    // Fails if the urchin would leave the tank.
    bool pass_day(State& state, int move) const {
        int row = state.row + DOWN[move];
        int column = state.column + RIGHT[move];
        if (row < 0 || row >= side || column < 0 || column >= side) return false;
        Cells spared = whole & ~cell(row, column);
        state = {life(ERASES_FIRST ? state.fish & spared : state.fish) & spared, row, column};
        return true;
    }
};
