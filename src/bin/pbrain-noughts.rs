//! `noughts gomocup`, under the executable name that Gomocup managers require.

fn main() -> std::process::ExitCode {
    noughts::run_pbrain()
}
