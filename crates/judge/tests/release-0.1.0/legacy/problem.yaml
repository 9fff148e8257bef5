name: Gathering Knights
uuid: 5d0c7a52-9b1e-4f63-8a47-2e6b90c3d1f8
source: Huawei OD exam, papers C and D
license: permission
rights_owner: The knight-judge authors
keywords: knight-judge-gather
validation: custom
limits:
  memory: 256
