// Exits with 42 if the input is in the statement's format and within its limits, or else with 43.

#include "strict_reader.h"

constexpr Number MAX_CELLS = 1000000;
constexpr Number MAX_STRENGTH = 1000000000000000000;

int main() {
    StrictReader input;
    Number cells = 0;
    for (Number cases = input.number("the number of cases", 1, MAX_CELLS, '\n'); cases > 0;
         cases--) {
        Number rows = input.number("the number of rows", 1, MAX_CELLS, ' ');
        Number columns = input.number("the number of columns", 1, MAX_CELLS, '\n');
        cells += rows * columns;
        input.require(cells <= MAX_CELLS, "fewer cells over all cases");
        for (Number cell = 1; cell <= rows * columns; cell++) {
            input.number("a strength", 0, MAX_STRENGTH, cell % columns == 0 ? '\n' : ' ');
        }
        input.number("the start's row", 1, rows, ' ');
        input.number("the start's column", 1, columns, ' ');
        input.number("the mine's row", 1, rows, ' ');
        input.number("the mine's column", 1, columns, '\n');
    }
    return input.finish();
}
