problem_format_version: 2025-09
name:
  en: Gathering Knights
  zh: 跳马
uuid: 5d0c7a52-9b1e-4f63-8a47-2e6b90c3d1f8
source: Huawei OD exam, papers C and D
license: cc by
rights_owner: The knight-judge authors
keywords: [knight-judge-gather]
limits:
  time_limit: 1
  memory: 256
