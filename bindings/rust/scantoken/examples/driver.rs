//! The program through which the tests in tests/interop and the benchmark drive this binding.

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;
use std::time::Instant;

use arrow_ipc::writer::StreamWriter;
use scantoken::{Client, ScanConfig, StringLayout, Token};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn plan(client: &Client, table: &str, filter: &str, options: &[&str]) -> Outcome {
    let mut config = ScanConfig::new();
    if !filter.is_empty() {
        config = config.filter(filter.parse()?);
    }
    for option in options {
        config = match option.split_once('=').ok_or("an option is KEY=VALUE")? {
            ("fault_tolerant", flag) => config.fault_tolerant(flag.parse()?),
            ("portable_types", flag) => config.portable_types(flag.parse()?),
            ("limit", rows) => config.limit(rows.parse()?),
            ("batch_rows", rows) => config.batch_rows(rows.parse()?),
            ("query_id", id) => config.query_id(id),
            ("strings", "view") => config.strings(StringLayout::View),
            ("strings", "dictionary") => config.strings(StringLayout::Dictionary),
            (key, value) => config.option(key, value),
        };
    }
    for token in client.open_table(table)?.scan(&config)?.tokens() {
        println!("{}", token?);
    }
    Ok(())
}

fn parse_tokens(text: &str) -> Outcome<Vec<Token>> {
    Ok(text
        .split_whitespace()
        .map(str::parse)
        .collect::<Result<_, _>>()?)
}

fn read(client: &Client, path: &str, mut rows_left: u64) -> Outcome {
    let tokens = parse_tokens(&std::io::read_to_string(std::io::stdin())?)?;
    let schema = tokens.first().ok_or("there is no token")?.schema()?;
    let mut writer = StreamWriter::try_new_buffered(File::create(path)?, &schema)?;
    for token in &tokens {
        if rows_left == 0 {
            println!("{token}");
            continue;
        }
        let mut scanner = client.open(token)?;
        while let Some(batch) = scanner.next_batch_at_most(rows_left)? {
            writer.write(&batch)?;
            rows_left -= batch.num_rows() as u64;
            if rows_left == 0 {
                scanner.checkpoint()?.inspect(|rest| println!("{rest}"));
                break;
            }
        }
    }
    Ok(writer.finish()?)
}

fn time(client: &Client) -> Outcome {
    for line in std::io::stdin().lines() {
        let tokens = parse_tokens(&line?)?;
        let start = Instant::now();
        let mut rows = 0;
        for token in &tokens {
            for batch in client.open(token)? {
                rows += batch?.num_rows();
            }
        }
        println!("{rows} {}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

fn run(arguments: &[&str]) -> Outcome {
    let client = Client::new()?;
    match arguments {
        ["plan", table, filter, options @ ..] => plan(&client, table, filter, options),
        ["read", path] => read(&client, path, u64::MAX),
        ["read", path, max_rows] => read(&client, path, max_rows.parse()?),
        ["time"] => time(&client),
        _ => Err("usage: plan TABLE FILTER [KEY=VALUE...] | read OUT [MAX_ROWS] | time".into()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
