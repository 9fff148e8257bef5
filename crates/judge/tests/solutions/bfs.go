// One breadth-first search for each knight.
package main

import (
	"bufio"
	"fmt"
	"os"
)

const impossible = -1
const far = 1000000

var offsets = [8][2]int{{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}}

func main() {
	in := bufio.NewReader(os.Stdin)
	var m, n int
	fmt.Fscan(in, &m, &n)
	cells := ""
	for word := ""; len(cells) < m*n; cells += word {
		fmt.Fscan(in, &word)
	}
	total, jumps := make([]int, m*n), make([]int, m*n)
	for start, cell := range cells {
		if cell == '.' {
			continue
		}
		for at := range jumps {
			jumps[at] = far
		}
		jumps[start] = 0
		for queue := []int{start}; len(queue) > 0 && jumps[queue[0]] < int(cell-'0'); queue = queue[1:] {
			for _, offset := range offsets {
				r, c := queue[0]/n+offset[0], queue[0]%n+offset[1]
				if r >= 0 && r < m && c >= 0 && c < n && jumps[r*n+c] == far {
					jumps[r*n+c] = jumps[queue[0]] + 1
					queue = append(queue, r*n+c)
				}
			}
		}
		for at := range total {
			total[at] += jumps[at]
		}
	}
	best := far
	for _, sum := range total {
		if sum < best {
			best = sum
		}
	}
	if best == far {
		best = impossible
	}
	fmt.Println(best)
}
