problem_format_version: 2025-09
name:
  en: Knight Moves
uuid: c19e6b70-4a35-4d8c-9f02-b3d75a1e48c6
source: UVa Online Judge 439
license: cc by
rights_owner: The knight-judge authors
keywords: [knight-judge-moves]
limits:
  time_limit: 3
  memory: 256
