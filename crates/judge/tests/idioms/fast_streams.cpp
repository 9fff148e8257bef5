#pragma GCC optimize("O3")
#include <bits/stdc++.h>
#define int long long
using namespace std;
struct Last { ~Last() { cout << "last\n"; } } last;
signed main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> a(n);
    for (auto &x : a) cin >> x;
    cout << accumulate(a.begin(), a.end(), 1LL << 40) << ' ' << fixed << setprecision(9) << acosl(-1) << '\n';
    try { a.at(99); } catch (const out_of_range &) { cout << "caught\n"; }
    mt19937 draw(5);
    cout << draw() % 1000 << ' ' << rand() % 1000 << ' ' << (int)((__int128)n << 70 >> 69) << '\n';
    ofstream("/dev/stdout") << "by name\n";
}
