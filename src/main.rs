//! The program: picks the allocator, and hands over to the command line.

// Scripts make and drop many short-lived arrays, which this allocator serves several times faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    nnlab::cli::main()
}
