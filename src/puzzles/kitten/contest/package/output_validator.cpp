// Accepts the jury's verdict, with any moves that win after a `Yes`. They are replayed.

#include "checker.h"
#include "rules.h"

// Fails unless the next token is moves that win. Commas between them don't count.
void replay(const Board& board, Tokens& tokens) {
    State state = board.start;
    if (state.cat == board.kitten) return;
    Outcome outcome = GOES_ON;
    int played = 0;
    for (unsigned char letter : tokens.next()) {
        if (letter == ',') continue;
        played++;
        auto require = [&](bool holds, const char* fault) {
            if (holds) return;
            char reason[100];
            std::snprintf(reason, sizeof reason, "move %d %s", played, fault);
            tokens.fail(reason);
        };
        size_t move = std::string_view(LETTERS, MOVES).find(std::toupper(letter));
        require(move != std::string_view::npos, "isn't the letter of a move");
        require(played <= MAX_MOVES, "is over the limit");
        require(outcome != WON, "comes after the rescue");
        outcome = board.turn(state, move);
        require(outcome != ILLEGAL, "goes into a wall or off the board");
        require(outcome != LOST, "lets the dog catch the cat");
    }
    if (outcome != WON) tokens.fail("the moves end before the rescue");
}

bool has_rescue(const Board& board, Tokens& tokens) {
    bool is_solvable = tokens.verdict();
    if (is_solvable) replay(board, tokens);
    tokens.finish();
    return is_solvable;
}

int main(int count, char** arguments) {
    Test test = open_test(count, arguments);
    Board board;
    if (!board.read(test.input)) judge(JURY_FAULT, "the input isn't a board");
    bool jury_has_rescue = has_rescue(board, test.answer);
    bool team_has_rescue = has_rescue(board, test.output);
    if (team_has_rescue && !jury_has_rescue) test.answer.fail("it is No, but the team's moves win");
    if (jury_has_rescue && !team_has_rescue) test.output.fail("the answer is Yes, not No");
    judge(ACCEPTED, "right");
}
