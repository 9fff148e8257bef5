{ One breadth-first search for each knight. }
program bfs;

const
  impossible = -1;
  unseen = 1000000;
  dr: array[0..7] of longint = (-2, -2, -1, -1, 1, 1, 2, 2);
  dc: array[0..7] of longint = (-1, 1, -2, 2, -2, 2, -1, 1);

var
  total, jumps, queue: array[0..624] of longint;
  m, n, start, here, j, r, c, head, tail, best: longint;
  cell: char;

begin
  readln(m, n);
  for start := 0 to m * n - 1 do
  begin
    repeat read(cell) until cell > ' ';
    if cell = '.' then continue;
    for here := 0 to m * n - 1 do jumps[here] := unseen;
    jumps[start] := 0;
    queue[0] := start;
    head := 0;
    tail := 1;
    while (head < tail) and (jumps[queue[head]] < ord(cell) - ord('0')) do
    begin
      here := queue[head];
      inc(head);
      for j := 0 to 7 do
      begin
        r := here div n + dr[j];
        c := here mod n + dc[j];
        if (r >= 0) and (r < m) and (c >= 0) and (c < n) and (jumps[r * n + c] = unseen) then
        begin
          jumps[r * n + c] := jumps[here] + 1;
          queue[tail] := r * n + c;
          inc(tail);
        end;
      end;
    end;
    for here := 0 to m * n - 1 do inc(total[here], jumps[here]);
  end;
  best := unseen;
  for here := 0 to m * n - 1 do
    if total[here] < best then best := total[here];
  if best = unseen then best := impossible;
  writeln(best);
end.
