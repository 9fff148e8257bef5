// Answer validator: one number on one line. Exits with 42 if valid, 43 if not.
#include <iostream>
#include <iterator>
#include <regex>
#include <string>

int main() {
    const int impossible = -1;
    const std::string answer(std::istreambuf_iterator<char>(std::cin), {});
    const std::regex number("(" + std::to_string(impossible) + "|0|[1-9][0-9]{0,3})\n");
    return answer.size() <= 5 && std::regex_match(answer, number) ? 42 : 43;
}
