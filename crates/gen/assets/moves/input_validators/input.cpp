// Input validator: one or more lines of two squares. Exits with 42 if valid, 43 if not.
#include <iostream>
#include <regex>
#include <string>

int main() {
    const std::regex query("[a-h][1-8] [a-h][1-8]");
    std::string line;
    int lines = 0;
    while (std::getline(std::cin, line)) {
        lines++;
        if (std::cin.eof() || line.size() != 5 || !std::regex_match(line, query)) {
            std::cerr << "line " << lines << ": expected two squares and a newline\n";
            return 43;
        }
    }
    return lines > 0 ? 42 : 43;
}
