problem_format_version: 2025-09
name:
  en: Gathering Knights, Spaced
  zh: 跳马（空格版）
uuid: a83f14e6-27cd-4b09-b5d2-7c41e8f06a93
source: Huawei OD exam, papers C and D
license: cc by
rights_owner: The knight-judge authors
keywords: [knight-judge-gather-spaced]
limits:
  time_limit: 1
  memory: 256
