// Output validator: compares line by line, ignoring blanks and CR at the end of a line and empty
// lines at the end. Called as `compare INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`.
#include <fstream>
#include <iostream>
#include <string>

namespace {

const int accepted = 42;
const int rejected = 43;

// The text with every line trimmed and ended, and without empty lines at the end.
std::string tidy(std::istream& stream) {
    std::string text;
    std::string line;
    while (std::getline(stream, line)) {
        text += line.substr(0, line.find_last_not_of(" \t\r") + 1) + '\n';
    }
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) return 1;
    std::ios::sync_with_stdio(false);
    std::ifstream answer(argv[2], std::ios::binary);
    if (!answer) return 1;
    const std::string expected = tidy(answer);
    const std::string actual = tidy(std::cin);
    if (expected == actual) return accepted;

    size_t line = 1;
    for (size_t at = 0; at < expected.size() && at < actual.size(); at++) {
        if (expected[at] != actual[at]) break;
        if (expected[at] == '\n') line++;
    }
    std::ofstream(std::string(argv[3]) + "/judgemessage.txt")
        << "The output differs from the answer at or just after line " << line << ".\n";
    return rejected;
}
