var n: integer; f: text;
begin
  assign(input, ''); reset(input);
  assign(output, ''); rewrite(output);
  readln(n);
  assign(f, 'scratch.txt'); rewrite(f); writeln(f, n); close(f);
  reset(f); readln(f, n); close(f);
  writeln(n, ' ', sizeof(n), ' ', 2.5:0:3);
  close(output);
end.
