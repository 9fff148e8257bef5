// Input validator: the size, then the rows and nothing more. Exits with 42 if valid, 43 if not.
#include <iostream>
#include <regex>
#include <string>

namespace {

const bool spaced = true;

bool read_line(std::string& line, const std::string& pattern) {
    return std::getline(std::cin, line) && !std::cin.eof() && line.size() < 50 &&
           std::regex_match(line, std::regex(pattern));
}

int reject(int line, const std::string& expected) {
    std::cerr << "line " << line << ": expected " << expected << '\n';
    return 43;
}

}  // namespace

int main() {
    const std::string side = "([1-9]|1[0-9]|2[0-5])";
    std::string line;
    if (!read_line(line, side + " " + side)) return reject(1, "two sides of 1 to 25");
    const int rows = std::stoi(line);
    const int cols = std::stoi(line.substr(line.find(' ')));

    const std::string next_cell = spaced ? "( [.1-9])" : "[.1-9]";
    const std::string row = "[.1-9]" + next_cell + "{" + std::to_string(cols - 1) + "}";
    for (int at = 0; at < rows; at++) {
        if (!read_line(line, row)) return reject(at + 2, "a row of the board");
    }
    return std::cin.peek() == EOF ? 42 : reject(rows + 2, "the end of the input");
}
