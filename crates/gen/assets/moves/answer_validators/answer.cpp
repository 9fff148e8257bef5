// Answer validator: one or more sentences. Exits with 42 if valid, 43 if not.
#include <iostream>
#include <regex>
#include <string>

int main() {
    const std::regex sentence("To get from [a-h][1-8] to [a-h][1-8] takes [0-6] knight moves\\.");
    std::string line;
    int lines = 0;
    while (std::getline(std::cin, line)) {
        lines++;
        if (std::cin.eof() || line.size() != 42 || !std::regex_match(line, sentence)) return 43;
    }
    return lines > 0 ? 42 : 43;
}
