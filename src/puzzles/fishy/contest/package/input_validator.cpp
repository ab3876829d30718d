// Exits with 42 if the input is in the statement's format and within its limits, or else with 43.

#include "strict_reader.h"

constexpr Number MAX_SIDE = 8;
constexpr Number MAX_DAYS = 8;
constexpr Number ORIGIN = 0;

int main() {
    StrictReader input;
    Number side = input.number("the tank's side", 1, MAX_SIDE, ' ');
    input.number("the number of days", 0, MAX_DAYS, '\n');
    input.number("the urchin's row", ORIGIN, ORIGIN + side - 1, ' ');
    input.number("the urchin's column", ORIGIN, ORIGIN + side - 1, '\n');
    for (Number row = 0; row < 2 * side; row++) {
        for (Number column = 0; column < side; column++) {
            input.one_of("01");
        }
        input.end_line();
    }
    return input.finish();
}
