// Exits with 42 if the input is in the statement's format and within its limits, or else with 43.

#include "strict_reader.h"

constexpr Number MAX_SIDE = 60;

int main() {
    StrictReader input;
    Number rows = input.number("the number of rows", 1, MAX_SIDE, ' ');
    Number columns = input.number("the number of columns", 1, MAX_SIDE, '\n');
    int count[128] = {};
    for (Number row = 0; row < rows; row++) {
        for (Number column = 0; column < columns; column++) {
            count[input.one_of(".#CK@")]++;
        }
        input.end_line();
    }
    input.require(count['K'] == 1, "one kitten on the board");
    input.require(count['C'] == 1 || rows * columns == 1, "one cat on the board");
    input.require(count['@'] <= 1, "at most one dog on the board");
    return input.finish();
}
