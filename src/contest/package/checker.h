// Reading the jury's answer and a team's output as tokens, and giving the judgement. The call is:
//
//     validator INPUT ANSWER FEEDBACK_DIR < OUTPUT

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string_view>

constexpr int ACCEPTED = 42;
constexpr int REJECTED = 43;
constexpr int JURY_FAULT = 3;

constexpr std::string_view YES = "Yes";
constexpr std::string_view NO = "No";

// An output may be twice as long as the answer, plus this many bytes.
constexpr size_t OUTPUT_ALLOWANCE = 16 << 20;

const char* feedback_dir;

[[noreturn]] void judge(int code, const char* reason) {
    std::fprintf(stderr, "%s\n", reason);
    const char* name = code == JURY_FAULT ? "judgeerror.txt" : "judgemessage.txt";
    char path[4096];
    std::snprintf(path, sizeof path, "%s/%s", feedback_dir, name);
    std::FILE* file = std::fopen(path, "w");
    if (!file || std::fprintf(file, "%s\n", reason) < 0 || std::fclose(file) != 0) {
        std::perror(path);
        std::exit(JURY_FAULT);
    }
    std::exit(code);
}

std::FILE* open_jury_file(const char* path) {
    std::FILE* file = std::fopen(path, "rb");
    if (!file) judge(JURY_FAULT, "a file of the test can't be opened");
    return file;
}

std::string_view read_up_to(std::FILE* file, size_t bytes) {
    char* text = new char[bytes];
    return {text, std::fread(text, 1, bytes, file)};
}

bool equal_in_any_case(std::string_view token, std::string_view word) {
    if (token.size() != word.size()) return false;
    for (size_t i = 0; i < word.size(); i++) {
        if (std::toupper((unsigned char)token[i]) != std::toupper(word[i])) return false;
    }
    return true;
}

bool is_space(char symbol) {
    return symbol == ' ' || symbol == '\n' || symbol == '\r' || symbol == '\t' || symbol == '\f';
}

struct Tokens {
    std::string_view rest;
    // The judgement if they are wrong.
    int fault;
    int cases = 0;

    Tokens(std::string_view text, int fault) : rest(text), fault(fault) {
        if (rest.substr(0, 3) == "\xEF\xBB\xBF") rest.remove_prefix(3);  // A byte order mark.
    }

    [[noreturn]] void fail(const char* reason) const {
        const char* whose = fault == JURY_FAULT ? "the jury's answer, " : "";
        char message[200];
        std::snprintf(message, sizeof message, "%scase %d: %s", whose, cases, reason);
        judge(fault, message);
    }

    bool is_done() {
        while (!rest.empty() && is_space(rest[0])) {
            rest.remove_prefix(1);
        }
        return rest.empty();
    }

    // It is empty at the end.
    std::string_view next() {
        if (is_done()) return {};
        size_t length = 0;
        while (length < rest.size() && !is_space(rest[length])) {
            length++;
        }
        std::string_view token = rest.substr(0, length);
        rest.remove_prefix(length);
        return token;
    }

    // Begins a case, and tells whether it is said to be solvable.
    bool verdict() {
        cases++;
        std::string_view word = next();
        if (equal_in_any_case(word, YES)) return true;
        if (equal_in_any_case(word, NO)) return false;
        fail(word.empty() ? "the verdict is missing" : "the word is neither verdict");
    }

    void finish() {
        if (!is_done()) fail("more follows the last answer");
    }
};

struct Test {
    std::FILE* input;
    Tokens answer;
    Tokens output;
};

Test open_test(int count, char** arguments) {
    if (count < 4) {
        std::fputs("usage: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT\n", stderr);
        std::exit(JURY_FAULT);
    }
    feedback_dir = arguments[3];
    std::FILE* input = open_jury_file(arguments[1]);
    std::FILE* answer = open_jury_file(arguments[2]);
    long length = std::fseek(answer, 0, SEEK_END) == 0 ? std::ftell(answer) : -1;
    if (length < 0) judge(JURY_FAULT, "the jury's answer can't be read");
    std::rewind(answer);
    size_t limit = 2 * length + OUTPUT_ALLOWANCE;
    std::string_view output = read_up_to(stdin, limit + 1);
    if (output.size() > limit) judge(REJECTED, "the output is too long");
    return {input, {read_up_to(answer, length), JURY_FAULT}, {output, REJECTED}};
}
