use std::error::Error;
use std::process::ExitCode;

use scantoken::{Client, ScanConfig};

fn plan(table: &str, filter: &str) -> Result<(), Box<dyn Error>> {
    let config = ScanConfig::new().filter(filter.parse()?);
    for token in Client::new()?.open_table(table)?.scan(&config)?.tokens() {
        println!("{}", token?);
    }
    Ok(())
}

fn count() -> Result<(), Box<dyn Error>> {
    let client = Client::new()?;
    let mut rows = 0;
    for token in std::io::read_to_string(std::io::stdin())?.split_whitespace() {
        for batch in client.open(&token.parse()?)? {
            rows += batch?.num_rows();
        }
    }
    println!("{rows}");
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [command, table, filter] if command == "plan" => plan(table, filter),
        [command] if command == "count" => count(),
        _ => {
            eprintln!("usage: example plan TABLE FILTER | example count");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("example: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
