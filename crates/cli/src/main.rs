//! The `bdl` command, with the built-in domains.

fn main() -> std::process::ExitCode {
    bdl_cli::main(bdl::domain::Registry::built_in())
}
