//! The `bdl` command, with the built-in domains.

/// With it, a planner that runs out of memory says so, where Rust would abort.
#[global_allocator]
static ALLOCATOR: bdl::planning::Allocator = bdl::planning::Allocator;

fn main() -> std::process::ExitCode {
    bdl_cli::main(bdl::domain::Registry::built_in())
}
