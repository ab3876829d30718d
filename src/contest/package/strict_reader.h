// Reading standard input with no leniency: single spaces, numbers with no sign or leading zero,
// and a line feed after every line.

#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int VALID = 42;
constexpr int INVALID = 43;

using Number = unsigned long long;

struct StrictReader {
    int line = 1;

    void require(bool holds, const char* wanted) const {
        if (holds) return;
        std::fprintf(stderr, "line %d: expected %s\n", line, wanted);
        std::exit(INVALID);
    }

    // Reads a number and the space or line feed after it. `most` must not be over 10^18.
    Number number(const char* name, Number least, Number most, char separator) {
        Number value = 0;
        int digits = 0;
        int symbol = std::getchar();
        for (; '0' <= symbol && symbol <= '9' && value <= most; symbol = std::getchar()) {
            require(digits++ == 0 || value > 0, "no leading zero");
            value = 10 * value + (symbol - '0');
        }
        if (digits == 0 || value < least || value > most) {
            char wanted[100];
            std::snprintf(wanted, sizeof wanted, "%s, from %llu to %llu", name, least, most);
            require(false, wanted);
        }
        require(symbol == separator, separator == ' ' ? "a space" : "a line feed");
        line += symbol == '\n';
        return value;
    }

    int one_of(const char* alphabet) const {
        int symbol = std::getchar();
        require(symbol > 0 && std::strchr(alphabet, symbol), "a cell of the board");
        return symbol;
    }

    void end_line() {
        require(std::getchar() == '\n', "a line feed");
        line++;
    }

    // Gives the exit code.
    int finish() const {
        require(std::getchar() == EOF, "the end of the input");
        return VALID;
    }
};
