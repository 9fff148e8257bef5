# Copy to .github/workflows/grade.yml in a private repository that has problem/ and
# classroom_roster.csv. Set the variable KNIGHT_JUDGE_GIT to the git URL of knight-judge, and the
# secret CLASSROOM_TOKEN to a teacher's token that can read the students' repositories.
name: Grade
on:
  workflow_dispatch:
    inputs:
      assignment:
        description: The assignment's id, from `gh classroom assignments`
        required: true
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo install --locked --git "$SOURCE" knight-judge
        env:
          SOURCE: ${{ vars.KNIGHT_JUDGE_GIT }}
      - name: Clone the students' repositories
        run: |
          gh auth setup-git
          gh extension install github/gh-classroom
          gh classroom clone student-repos --assignment-id "$ASSIGNMENT" --directory hand-ins
        env:
          ASSIGNMENT: ${{ inputs.assignment }}
          GH_TOKEN: ${{ secrets.CLASSROOM_TOKEN }}
      - run: judge grade problem hand-ins --out marks --roster classroom_roster.csv
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: marks
          path: marks
