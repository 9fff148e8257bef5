// Wrong: the formula holds on an endless board, but edges and corners lengthen some routes.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

int distance_of(int x, int y) {
    if (x < y) swap(x, y);
    if (x == 1 && y == 0) return 3;
    if (x == 2 && y == 2) return 4;
    int jumps = max((x + 1) / 2, (x + y + 2) / 3);
    return jumps + (jumps + x + y) % 2;
}

int main() {
    const int impossible = -1, far = 1000000;
    int m, n;
    cin >> m >> n;
    vector<int> total(m * n);
    for (int start = 0; start < m * n; start++) {
        char cell;
        cin >> cell;
        for (int at = 0; at < m * n && cell != '.'; at++) {
            int jumps = distance_of(abs(at / n - start / n), abs(at % n - start % n));
            total[at] += jumps <= cell - '0' ? jumps : far;
        }
    }
    int best = *min_element(total.begin(), total.end());
    cout << (best < far ? best : impossible) << '\n';
}
