// One breadth-first search for each knight.
#include <algorithm>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    const int impossible = -1, far = 1000000;
    const int dr[8] = {-2, -2, -1, -1, 1, 1, 2, 2}, dc[8] = {-1, 1, -2, 2, -2, 2, -1, 1};
    int m, n;
    cin >> m >> n;
    vector<int> total(m * n);
    for (int start = 0; start < m * n; start++) {
        char cell;
        cin >> cell;
        if (cell == '.') continue;
        vector<int> jumps(m * n, far);
        queue<int> open;
        jumps[start] = 0;
        for (open.push(start); !open.empty(); open.pop()) {
            int at = open.front();
            for (int j = 0; j < 8 && jumps[at] < cell - '0'; j++) {
                int r = at / n + dr[j], c = at % n + dc[j];
                if (r < 0 || r >= m || c < 0 || c >= n || jumps[r * n + c] != far) continue;
                jumps[r * n + c] = jumps[at] + 1;
                open.push(r * n + c);
            }
        }
        for (int at = 0; at < m * n; at++) total[at] += jumps[at];
    }
    int best = *min_element(total.begin(), total.end());
    cout << (best < far ? best : impossible) << '\n';
}
