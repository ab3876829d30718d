// The board, and one turn of play.

#include <cstdio>

constexpr bool MAY_WAIT = false;
constexpr bool TOUCH_WINS = false;
constexpr int DOG_STEPS = 2;
constexpr int MAX_MOVES = 100000;

// A cell is row * STRIDE + column, both from 1, so that there are walls all round the board.
constexpr int STRIDE = 64;
constexpr int CELLS = STRIDE * STRIDE;
constexpr int NOWHERE = 0;

constexpr int MOVES = MAY_WAIT ? 5 : 4;
constexpr char LETTERS[] = "UDLRW";
constexpr int OFFSETS[] = {-STRIDE, STRIDE, -1, 1, 0};

struct State {
    unsigned short cat;
    unsigned short dog;
};

enum Outcome { GOES_ON, WON, LOST, ILLEGAL };

inline int sign(int number) {
    return (number > 0) - (number < 0);
}

struct Board {
    bool is_open[CELLS] = {};
    int kitten = NOWHERE;
    State start = {NOWHERE, NOWHERE};

    // Fails if the input isn't a board.
    bool read(std::FILE* input) {
        int rows = 0;
        int columns = 0;
        if (std::fscanf(input, "%d %d", &rows, &columns) != 2) return false;
        if (rows > STRIDE - 2 || columns > STRIDE - 2) return false;
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= columns; column++) {
                int cell = row * STRIDE + column;
                char symbol;
                if (std::fscanf(input, " %c", &symbol) != 1) return false;
                is_open[cell] = symbol != '#';
                if (symbol == 'C') start.cat = cell;
                if (symbol == '@') start.dog = cell;
                if (symbol == 'K') kitten = cell;
            }
        }
        // A board of one cell has no room for a `C`.
        if (start.cat == NOWHERE) start.cat = kitten;
        return kitten != NOWHERE;
    }

    int dog_step(int dog, int cat) const {
        int horizontal = dog + sign(cat % STRIDE - dog % STRIDE);
        int vertical = dog + sign(cat / STRIDE - dog / STRIDE) * STRIDE;
        int first = horizontal;
        int second = vertical;
        if (first != dog && is_open[first]) return first;
        return is_open[second] ? second : dog;
    }

    Outcome turn(State& state, int move) const {
        state.cat += OFFSETS[move];
        if (!is_open[state.cat]) return ILLEGAL;
        if (state.cat == state.dog) return LOST;
        if (TOUCH_WINS && state.cat == kitten) return WON;
        for (int step = 0; step < DOG_STEPS && state.dog != NOWHERE; step++) {
            int next = dog_step(state.dog, state.cat);
            if (next == state.cat) return LOST;
            if (next == state.dog) break;
            state.dog = next;
        }
        return state.cat == kitten ? WON : GOES_ON;
    }
};
