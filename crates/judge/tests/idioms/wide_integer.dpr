{ plainly: -Mdelphi }
program wide;
{$APPTYPE CONSOLE}
var n: integer; s: string;
begin
  n := 40000;
  n := n * 2;
  s := StringOfChar('x', 300);
  writeln(n, ' ', length(s));
end.
