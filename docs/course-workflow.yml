# Copy to .github/workflows/judge.yml, and set the repository variable KNIGHT_JUDGE_GIT to the
# git URL of knight-judge. Solutions go under solutions/.
name: Judge
on: [push, pull_request]
permissions:
  contents: read
jobs:
  judge:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: cargo install --locked --git "$SOURCE" knight-judge
        env:
          SOURCE: ${{ vars.KNIGHT_JUDGE_GIT }}
      - run: judge test gather solutions --junit report.xml --html report.html
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report.*
