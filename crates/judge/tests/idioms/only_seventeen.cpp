// plainly: -std=gnu++17
#include <iostream>
#include <numeric>
int main() {
    std::cout << std::gcd(12, 18) << '\n';
    char *word = new char[9];
    std::cin >> word;
    int concept = 1, requires = 2;
    std::cout << word << concept + requires << '\n';
}
