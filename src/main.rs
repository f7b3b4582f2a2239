fn main() -> std::process::ExitCode {
    orbvox::app::main()
}
