//! Has a C compiler check the declarations against the installed header.

use std::io::Write;
use std::process::{Command, Stdio};

const DECLARATIONS: &str = include_str!("../src/api.rs");

fn c_type(rust: &str) -> String {
    if let Some(target) = rust.strip_prefix("*const ") {
        return format!("{} const*", c_type(target));
    }
    if let Some(target) = rust.strip_prefix("*mut ") {
        return format!("{}*", c_type(target));
    }
    match rust {
        "" => "void".into(),
        "c_char" => "char".into(),
        "usize" => "size_t".into(),
        "f64" => "double".into(),
        "i32" | "i64" => format!("int{}_t", &rust[1..]),
        "u8" | "u32" => format!("uint{}_t", &rust[1..]),
        _ if rust.starts_with("Arrow") => format!("struct {rust}"),
        _ => rust.into(),
    }
}

/// Each function's name and C pointer type.
fn functions() -> Vec<(&'static str, String)> {
    let (_, list) = DECLARATIONS.split_once("\nfunctions! {").unwrap();
    let declarations = list
        .split(';')
        .filter_map(|text| text.trim().strip_prefix("fn "));
    declarations
        .map(|declaration| {
            let (name, rest) = declaration.split_once('(').unwrap();
            let (arguments, result) = rest.split_once(')').unwrap();
            let types = arguments
                .split(',')
                .map(|argument| argument.rsplit(':').next().unwrap());
            let types: Vec<_> = types.map(|rust| c_type(rust.trim())).collect();
            let result = c_type(result.trim_start_matches(" -> "));
            (name, format!("{result} (*)({})", types.join(", ")))
        })
        .collect()
}

fn constants() -> Vec<(&'static str, String)> {
    let lines = DECLARATIONS
        .lines()
        .filter_map(|line| line.strip_prefix("pub const "));
    lines
        .map(|line| {
            let value = line.split_once("= ").unwrap().1.replace(['_', ';'], "");
            (line.split_once(':').unwrap().0, value)
        })
        .collect()
}

fn header() -> String {
    let output = Command::new("pkg-config")
        .args(["--variable=includedir", "scantoken"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "pkg-config does not find scantoken"
    );
    let folder = String::from_utf8(output.stdout)
        .unwrap()
        .trim()
        .replace("\\ ", " ");
    let header = std::fs::read_to_string(format!("{folder}/scantoken/scantoken.h")).unwrap();
    header.replace("\"scantoken/", &format!("\"{folder}/scantoken/"))
}

fn compiles(source: &str) -> bool {
    let mut compiler = Command::new("cc")
        .args(["-fsyntax-only", "-xc", "-"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    compiler
        .stdin
        .take()
        .unwrap()
        .write_all(source.as_bytes())
        .unwrap();
    compiler.wait().unwrap().success()
}

#[test]
fn every_declaration_has_the_type_or_value_of_the_header() {
    let mut source = header();
    for (name, pointer) in functions() {
        source += &format!("_Static_assert(_Generic(&{name}, {pointer}: 1), \"{name}\");\n");
    }
    for (name, value) in constants() {
        source += &format!("_Static_assert({name} == {value}, \"{name}\");\n");
    }
    assert!(compiles(&source));
}

#[test]
fn nothing_in_the_header_is_left_out() {
    let header = header();
    let count = |prefix| {
        header
            .lines()
            .filter(|line| line.starts_with(prefix))
            .count()
    };
    assert_eq!(functions().len(), count("STK_API "));
    assert_eq!(
        constants().len(),
        count("#define STK_") - count("#define STK_API")
    );
}

#[test]
fn the_installed_library_has_every_function() {
    assert_eq!(scantoken_sys::api().err(), None);
}
