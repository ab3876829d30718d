// Accepts an output that has the jury's verdict for each case, in any letter case.

#include "checker.h"

int main(int count, char** arguments) {
    Test test = open_test(count, arguments);
    do {
        bool is_solvable = test.answer.verdict();
        if (test.output.verdict() != is_solvable) test.output.fail("the verdict is wrong");
    } while (!test.answer.is_done());
    test.output.finish();
    judge(ACCEPTED, "right");
}
