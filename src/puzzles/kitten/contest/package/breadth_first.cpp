// Breadth-first search over the pairs of the cat's cell and the dog's.

#include "rules.h"

struct Node {
    State state;
    int parent;
};

Board board;
Node queue[CELLS * CELLS];
int queued = 0;

#include "seen.h"

void enqueue(State state, int parent) {
    if (is_new(state)) queue[queued++] = {state, parent};
}

// Prints the moves to a node, and on from there to the kitten.
void print_rescue(int node) {
    static char moves[MAX_MOVES + 1];
    int first = MAX_MOVES;
    for (int cat = board.kitten; node >= 0; node = queue[node].parent) {
        if (first == 0) {
            std::puts("No");
            return;
        }
        int move = 0;
        while (queue[node].state.cat + OFFSETS[move] != cat) {
            move++;
        }
        moves[--first] = LETTERS[move];
        cat = queue[node].state.cat;
    }
    std::printf("Yes\n%s\n", moves + first);
}

int main() {
    if (!board.read(stdin)) return 1;
    if (board.start.cat == board.kitten) {
        std::puts("Yes\n");
        return 0;
    }
    enqueue(board.start, -1);
    for (int node = 0; node < queued; node++) {
        for (int move = 0; move < MOVES; move++) {
            State state = queue[node].state;
            Outcome outcome = board.turn(state, move);
            if (outcome == GOES_ON) enqueue(state, node);
            if (outcome == WON) {
                print_rescue(node);
                return 0;
            }
        }
    }
    std::puts("No");
}
