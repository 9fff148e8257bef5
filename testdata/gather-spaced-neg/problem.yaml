problem_format_version: 2025-09
name:
  en: Gathering Knights, Spaced with -1
  zh: 跳马（空格版，无解输出 -1）
uuid: 3e7b92d4-60a1-4c58-9d3f-81f5c2a7b046
source: Huawei OD exam, papers C and D
license: cc by
rights_owner: The knight-judge authors
keywords: [knight-judge-gather-spaced-neg]
limits:
  time_limit: 1
  memory: 256
