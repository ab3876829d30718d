//! The `outwit` command.

fn main() -> std::process::ExitCode {
    outwit::cli::run(std::env::args_os().collect()).into()
}
