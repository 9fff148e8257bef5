//! Warm runs, each beside a fresh one.

use std::fs;
use std::path::Path;
use std::time::Duration;

use knight_judge::build::{Builder, Profile, SourceTree};
use knight_judge::run::{Execution, Helper, Invocation, Runner, Start, WarmRunner};
use knight_judge::sandbox::{End, JobLimits, Stop};

use crate::support::{Workdir, need};
use crate::{LIMITS, builder};

/// The later ones are shorter, so that what is left of an earlier one would show.
const INPUTS: [&str; 3] = ["5\n3 1 4 1 5\nknight\n", "2\n7 1\nrook\n", "1\n9\nk\n"];

#[derive(Debug, PartialEq)]
enum Ends {
    Warm,
    /// No server could run it.
    Fresh,
    /// A sample showed a difference.
    Distrusted,
}

fn runner<'a>(builder: &'a Builder, name: &str, text: &str) -> Box<dyn Runner + Send + 'a> {
    let built = builder.build(&SourceTree::text(name, text), Profile::Release).unwrap();
    WarmRunner::or_fresh(builder, built.ready().expect(text))
}

fn run(runner: &dyn Runner, input: &str, start: Start, limits: JobLimits) -> Execution {
    let arguments = [input.len().to_string(), String::new(), "跳 :马".to_owned()];
    runner
        .run(&Invocation {
            start,
            limits,
            ..Helper::invocation(&arguments, input.as_bytes(), None)
        })
        .unwrap()
}

/// Unless it is distrusted in the end, each run must be like a fresh one.
fn both_ways(builder: &Builder, name: &str, text: &str) -> Ends {
    let runner = runner(builder, name, text);
    let fresh = INPUTS.map(|input| run(&*runner, input, Start::Fresh, LIMITS));
    assert!(fresh.iter().all(|run| !run.output.is_empty()), "{text}: {}", fresh[0].facts.stderr);
    let runs: Vec<_> = INPUTS
        .iter()
        .cycle()
        .take(7)
        .map(|input| run(&*runner, input, Start::ANY, LIMITS))
        .collect();
    if runner.trust().is_some_and(|trust| trust.is_withdrawn()) {
        assert!(!runs[6].is_warm, "{text}");
        return Ends::Distrusted;
    }
    for (run, fresh) in runs.iter().zip(fresh.iter().cycle()) {
        let seen =
            |run: &Execution| (run.facts.end, String::from_utf8_lossy(&run.output).into_owned());
        assert_eq!(seen(run), seen(fresh), "{text}");
    }
    if runs[6].is_warm { Ends::Warm } else { Ends::Fresh }
}

#[test]
fn the_idioms_do_the_same_or_run_fresh() {
    need!("supervisor", "python", "java");
    let dir = Workdir::new();
    let (builder, mut others) = (builder(&dir), Vec::new());
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/idioms")).unwrap() {
        let path = file.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        if name.ends_with(".py") || name.ends_with(".java") {
            let ends = both_ways(&builder, &name, &fs::read_to_string(path).unwrap());
            others.extend((ends != Ends::Warm).then(|| format!("{name} {ends:?}")));
        }
    }
    others.sort();
    // The first prints the depth of its stack, and the others write files.
    assert_eq!(
        others,
        ["Concatenation.java Distrusted", "ThreadAndFiles.java Fresh", "thread_and_files.py Fresh"]
    );
}

#[test]
fn no_state_of_a_python_program_reaches_the_next_case() {
    need!("supervisor", "python");
    let programs = [
        "import math\nmath.seen = getattr(math, 'seen', 0) + 1\nprint(math.seen, input())",
        "import os, sys\nos.write(1, os.read(0, 3))\nprint(sys.argv[1:], flush=True)\nprint('lost')\nos._exit(3)",
        "import sys\nprint(open(0).read())\nsys.stdout.close()\nsys.exit('bad')",
        "import builtins\nbuiltins.out = open(1, 'w')\nout.write(input())",
        "import atexit, os\natexit.register(os.write, 1, b'last')\nprint(input())",
        "out = open(1, 'w')\nout.write(input())",
        "import threading, time\ndef late():\n    time.sleep(0.02)\n    print('late')\nthreading.Thread(target=late).start()",
        "import threading, time\nthreading.Thread(target=time.sleep, args=(9,), daemon=True).start()\nprint(input())",
        "import os\nprint(os.get_blocking(1), os.environ.get('A'))\nos.set_blocking(1, False)\nos.environ['A'] = 'a'",
        "import os\nprint(input(), flush=True)\nos.abort()",
        "import sys\nsys.setrecursionlimit(50)\nprint(sys.getrecursionlimit())\ndef f(n):\n    print(n)\n    f(n + 1)\nf(0)",
        "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.random())\nraise SystemExit(259)",
        "import os\ntry:\n    os.fork()\nexcept OSError:\n    print('no process')",
        "import os\ntry:\n    os.kill(os.getppid(), 0)\nexcept OSError:\n    print('no signal')",
        "try:\n    open('/dev/stdin', 'w')\nexcept OSError:\n    print('not its own', input())",
    ];
    let dir = Workdir::new();
    let builder = builder(&dir);
    for text in programs {
        assert_eq!(both_ways(&builder, "a.py", text), Ends::Warm, "{text}");
    }
}

#[test]
fn no_state_of_a_java_program_reaches_the_next_case() {
    need!("supervisor", "java");
    let bodies = [
        (
            "System.out.println(++seen + new Scanner(System.in).next() + Arrays.asList(args));",
            Ends::Warm,
        ),
        (
            "try (InputStream in = new FileInputStream(FileDescriptor.in); PrintWriter out = new PrintWriter(System.out)) { out.println(in.read()); }",
            Ends::Warm,
        ),
        (
            "try { System.out.println(System.in.read()); System.exit(260); } finally { System.out.println(1L << 40); }",
            Ends::Warm,
        ),
        (
            "System.out.printf(\"%.1f\", 0.5); Locale.setDefault(Locale.GERMANY); System.out.print(System.setProperty(\"a\", \"b\")); System.setOut(null); throw new Error();",
            Ends::Warm,
        ),
        (
            "new Thread(null, () -> { nap(20); System.out.println(++seen); }, \"\", 1 << 26).start();",
            Ends::Warm,
        ),
        (
            "System.out.println(1); Thread late = new Thread(() -> { nap(300); System.out.println(2); }); late.setDaemon(true); late.start();",
            Ends::Fresh,
        ),
        (
            "System.out.println(1); Thread late = new Thread(() -> { nap(70); System.out.println(2); }); late.setDaemon(true); late.start();",
            Ends::Warm,
        ),
        ("Runtime.getRuntime().addShutdownHook(new Thread(System.out::println));", Ends::Fresh),
        (
            "String word = new String(new char[] {'q', 'z', 'q'}); System.out.println(word.intern() == word);",
            Ends::Distrusted,
        ),
    ];
    let dir = Workdir::new();
    let builder = builder(&dir);
    for (body, ends) in bodies {
        let text = format!(
            "import java.io.*; import java.util.*; class Main {{ static int seen;
            static void nap(int ms) {{ try {{ Thread.sleep(ms); }} catch (Exception e) {{ }} }}
            public static void main(String[] args) throws Exception {{ {body} }} }}"
        );
        assert_eq!(both_ways(&builder, "Main.java", &text), ends, "{body}");
    }
    let runner = runner(&builder, "A.java", "class A { public static void main(String[] a) {} }");
    for start in [Start::ForkedIfShort, Start::Forked(End::Exited(0))] {
        assert!(
            (0..3).all(|_| !run(&*runner, "", start, LIMITS).is_warm),
            "a verdict from a used process"
        );
    }
}

#[test]
fn a_warm_run_that_passes_a_limit_is_made_fresh() {
    need!("supervisor", "python");
    let text = "word = input()\nwhile word == 'spin': pass\nwhile word == 'flood': print(word * 999)\nkept = []\nwhile word == 'grow': kept.append(b'x' * 999999)";
    let dir = Workdir::new();
    let builder = builder(&dir);
    let limits = JobLimits { cpu: Duration::from_secs(1), memory_kib: 128 << 10, ..LIMITS };
    for (input, stop) in [("spin", Some(Stop::Cpu)), ("grow", Some(Stop::Memory)), ("flood", None)]
    {
        let runner = runner(&builder, "a.py", text);
        assert!((0..5).filter(|_| run(&*runner, "1", Start::ANY, limits).is_warm).count() > 0);
        let passed = run(&*runner, input, Start::ANY, limits);
        let is_too_long = passed.output.len() as u64 > limits.output_bytes;
        assert!(
            !passed.is_warm && stop.map_or(is_too_long, |_| passed.facts.stopped == stop),
            "{input}"
        );
        assert!(run(&*runner, "1", Start::ANY, limits).is_warm);
    }
}
