// One breadth-first search for each knight.
import java.io.IOException;
import java.util.Arrays;
import java.util.StringTokenizer;

public class Bfs {
    static final int impossible = -1, FAR = 1000000;
    static final int[] DR = {-2, -2, -1, -1, 1, 1, 2, 2}, DC = {-1, 1, -2, 2, -2, 2, -1, 1};

    public static void main(String[] args) throws IOException {
        StringTokenizer words = new StringTokenizer(new String(System.in.readAllBytes()));
        int m = Integer.parseInt(words.nextToken()), n = Integer.parseInt(words.nextToken());
        StringBuilder cells = new StringBuilder();
        while (words.hasMoreTokens()) cells.append(words.nextToken());
        int[] total = new int[m * n], jumps = new int[m * n], queue = new int[m * n];
        for (int start = 0; start < m * n; start++) {
            if (cells.charAt(start) == '.') continue;
            int level = cells.charAt(start) - '0', head = 0, tail = 0;
            Arrays.fill(jumps, FAR);
            jumps[start] = 0;
            queue[tail++] = start;
            while (head < tail) {
                int at = queue[head++];
                for (int j = 0; j < 8 && jumps[at] < level; j++) {
                    int r = at / n + DR[j], c = at % n + DC[j];
                    if (r < 0 || r >= m || c < 0 || c >= n || jumps[r * n + c] != FAR) continue;
                    jumps[r * n + c] = jumps[at] + 1;
                    queue[tail++] = r * n + c;
                }
            }
            for (int at = 0; at < m * n; at++) total[at] += jumps[at];
        }
        int best = FAR;
        for (int sum : total) best = Math.min(best, sum);
        System.out.println(best < FAR ? best : impossible);
    }
}
