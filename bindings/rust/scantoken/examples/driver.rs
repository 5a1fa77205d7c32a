//! The program through which the tests in tests/interop and the benchmark drive this binding.

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;
use std::time::Instant;

use arrow_ipc::writer::StreamWriter;
use scantoken::{
    Client, ClientConfig, CommitConfig, Offset, ScanConfig, Stage, StreamConfig, StringLayout,
    Token,
};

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

fn step(client: &Client, table: &str, start: &Offset, end: &Offset, options: &[&str]) -> Outcome {
    let config = match options
        .first()
        .and_then(|option| option.strip_prefix("state_dir="))
    {
        Some(folder) => StreamConfig::new().state_dir(folder),
        None => StreamConfig::new().resume(start),
    };
    let stream = client
        .open_table(table)?
        .stream(&ScanConfig::new(), &config)?;
    for token in stream.scan(start, end)?.tokens() {
        println!("{}", token?);
    }
    Ok(())
}

fn commit(client: &Client, table: &str, files: &[&str]) -> Outcome {
    let stages = files
        .iter()
        .map(|path| std::fs::read(path).map(Stage::from));
    let stages = stages.collect::<Result<Vec<_>, _>>()?;
    let commit = client
        .open_table(table)?
        .commit(&stages, &CommitConfig::new())?;
    println!("{} {}", commit.version, u8::from(commit.repeated));
    Ok(())
}

fn run(arguments: &[&str]) -> Outcome {
    let mut config = ClientConfig::new();
    if let Ok(remap) = std::env::var("DRIVER_REMAP") {
        let (from, to) = remap.split_once('=').ok_or("DRIVER_REMAP is FROM=TO")?;
        config = config.remap(from, to);
    }
    let client = Client::with_config(&config)?;
    match arguments {
        ["plan", table, filter, options @ ..] => plan(&client, table, filter, options),
        ["read", path] => read(&client, path, u64::MAX),
        ["read", path, max_rows] => read(&client, path, max_rows.parse()?),
        ["time"] => time(&client),
        ["step", table, start, end, options @ ..] => {
            step(&client, table, &(*start).into(), &(*end).into(), options)
        }
        ["commit", table, files @ ..] => commit(&client, table, files),
        _ => Err("name a command: plan, read, step, commit or time".into()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
