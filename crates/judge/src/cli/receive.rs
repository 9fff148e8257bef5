//! `judge receive`.

use std::collections::HashMap;
use std::io::stdout;
use std::sync::Mutex;

use knight_core::counted;
use knight_gen::support::terminal::{printable, shown};

use super::args::ReceiveArgs;
use super::outputs::write_all;
use crate::error::{Error, Exit, Result, refuse};
use crate::receive::{Placed, Problem, Server};
use crate::task::spelled_as_folder;

pub fn run(args: &ReceiveArgs) -> Result<Exit> {
    if args.out.exists() && !args.out.is_dir() {
        refuse!("--out needs a folder, and {} is not one", shown(&args.out));
    }
    let server = Server::bind(args.port).map_err(Error::bad_call)?;
    let (address, until) = (server.address()?, if args.once { "" } else { " Ctrl-C stops." });
    eprintln!(
        "Listening on {address}. Open a problem or a contest, and click Competitive Companion's plus.{until}"
    );

    // How many of each contest's problems have come. The lock also keeps two from taking one name.
    let batches = Mutex::new(HashMap::new());
    let (out, once) = (args.out.clone(), args.once);
    let take = move |body: &[u8]| {
        let problem = Problem::parse(body).map_err(Error::bad_call)?;
        let mut batches = batches.lock().unwrap();
        let placed = problem.write_under(&out)?;
        write_all(stdout(), line(&problem, &placed).as_bytes())?;
        let count = batches.entry(problem.batch.id.clone()).or_insert(0);
        *count += 1;
        Ok(once && *count >= problem.batch.size)
    };
    server.serve(take, |refusal| eprintln!("Refused a request: {}", printable(refusal)))?;
    Ok(Exit::Done)
}

fn line(problem: &Problem, Placed { folder, is_new }: &Placed) -> String {
    let folder = shown(&spelled_as_folder(folder.strip_prefix(".").unwrap_or(folder)));
    if !is_new {
        return format!("{folder}: is there already\n");
    }
    let settings = problem.settings();
    let facts = [
        Some(counted(problem.tests.len(), "sample")),
        settings.time_limit.map(|seconds| format!("{seconds} s")),
        settings.memory_limit.map(|mebibytes| format!("{mebibytes} MiB")),
        settings.input_file.map(|name| format!("reads {}", printable(&name))),
        settings.output_file.map(|name| format!("writes {}", printable(&name))),
        settings.interactive.map(|_| "interactive, so it needs an interactor".to_owned()),
    ];
    format!("{folder}: {}\n", facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
