// One breadth-first search for each knight.
const impossible = -1;
const JUMPS = [[-2, -1], [-2, 1], [-1, -2], [-1, 2], [1, -2], [1, 2], [2, -1], [2, 1]];
const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const m = Number(words[0]), n = Number(words[1]), cells = words.slice(2).join("");
const total = new Array(m * n).fill(0);
for (let start = 0; start < m * n; start++) {
  if (cells[start] === ".") continue;
  const level = Number(cells[start]), jumps = new Array(m * n).fill(Infinity), queue = [start];
  jumps[start] = 0;
  for (const at of queue) {
    if (jumps[at] === level) break;
    for (const [dr, dc] of JUMPS) {
      const r = Math.floor(at / n) + dr, c = (at % n) + dc;
      if (r < 0 || r >= m || c < 0 || c >= n || jumps[r * n + c] !== Infinity) continue;
      jumps[r * n + c] = jumps[at] + 1;
      queue.push(r * n + c);
    }
  }
  jumps.forEach((made, at) => (total[at] += made));
}
const best = Math.min(...total);
console.log(String(best === Infinity ? impossible : best));
