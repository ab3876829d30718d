//! The `outwit` command.

fn main() -> std::process::ExitCode {
    outwit::cli::main()
}
