// plainly: -std=gnu++17
#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
using namespace std;
using namespace __gnu_pbds;
int main() {
    auto [a, b] = pair{12, 18};
    optional<int> g = gcd(a, b);
    tree<int, null_type, less<int>, rb_tree_tag, tree_order_statistics_node_update> t;
    for (int x; cin >> x;) t.insert(x);
    cout << *g << ' ' << t.order_of_key(4) << '\n';
}
