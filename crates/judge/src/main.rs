//! The `judge` command.

fn main() -> std::process::ExitCode {
    knight_judge::cli::main()
}
