<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="legacy" tests="8" skipped="0" failures="1" errors="0">
    <testsuite name="legacy/submissions/accepted/bfs.c" tests="4" skipped="0" errors="0" failures="0">
        <properties>
            <property name="sandbox" value="true"/>
        </properties>
        <testcase name="sample/001-sample" classname="legacy/submissions/accepted/bfs.c" time="0.002"/>
        <testcase name="sample/002-sample" classname="legacy/submissions/accepted/bfs.c" time="0.001"/>
        <testcase name="secret/003-lone" classname="legacy/submissions/accepted/bfs.c" time="0.000"/>
        <testcase name="secret/016-apart" classname="legacy/submissions/accepted/bfs.c" time="0.000"/>
    </testsuite>
    <testsuite name="legacy/submissions/wrong_answer/ignores_levels.rs" tests="4" skipped="0" errors="0" failures="1">
        <properties>
            <property name="sandbox" value="true"/>
        </properties>
        <testcase name="sample/001-sample" classname="legacy/submissions/wrong_answer/ignores_levels.rs" time="0.001"/>
        <testcase name="sample/002-sample" classname="legacy/submissions/wrong_answer/ignores_levels.rs" time="0.001"/>
        <testcase name="secret/003-lone" classname="legacy/submissions/wrong_answer/ignores_levels.rs" time="0.001"/>
        <testcase name="secret/016-apart" classname="legacy/submissions/wrong_answer/ignores_levels.rs" time="0.001">
            <failure message="behaves as if a knight&apos;s level were no limit" type="WA">It printed a wrong answer.
Hint: it behaves as if a knight&apos;s level were no limit.
Input (shrunk):
3 3
11.
...
...
expected  -1
actual    3</failure>
        </testcase>
    </testsuite>
</testsuites>
