//! Runs the scripts of `docs/guide/autograders.md`, as their platforms would.

use crate::feed;
use crate::grading::create_directory;
use crate::grading_criteria::{ALPHA_BETA_BOT, create_flawed_bot};
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

const GUIDE: &str = include_str!("../../docs/guide/autograders.md");

/// Returns the guide's code block that has the comment `# NAME`, without its indent.
fn extract_script(name: &str) -> String {
    let block = GUIDE.split("```").find(|block| block.contains(&format!("# {name}\n"))).unwrap();
    block.lines().skip(1).map(|line| format!("{}\n", line.get(3..).unwrap_or(""))).collect()
}

fn write_executable(path: &Path, text: &str) {
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs `command` with `root/bin` first on the path, and asserts that it succeeds. Returns stdout.
fn run_script(root: &Path, command: &mut Command) -> String {
    let path = format!("{}/bin:{}", root.display(), std::env::var("PATH").unwrap());
    let run = feed(command.env("PATH", path).env("NOUGHTS_FIX_TIME", "10m"), b"");
    assert_eq!(run.code, 0, "{}", run.err);
    run.out
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn sum_field(results: &Value, field: &str) -> f64 {
    results["tests"].as_array().unwrap().iter().map(|test| test[field].as_f64().unwrap()).sum()
}

#[test]
fn gradescope_scripts_write_results_for_perfect_and_missing_program() {
    let directory = create_directory(&[
        ("source/noughts-1.0.0-py3-none-any.whl", b""),
        ("submission/bot.js", ALPHA_BETA_BOT.as_bytes()),
        ("results/stdout", b""),
        ("bin/apt-get", b""),
    ]);
    let root = directory.path();
    write_executable(&root.join("bin/apt-get"), "#!/bin/sh\n");
    let install_program = format!(
        "#!/bin/sh\ntest -f \"$2\" && ln -s '{}' bin/noughts\n",
        env!("CARGO_BIN_EXE_noughts")
    );
    write_executable(&root.join("bin/pip3"), &install_program);
    let run_guide_script = |name: &str| {
        let script = extract_script(name).replace("/autograder/", &format!("{}/", root.display()));
        run_script(root, Command::new("bash").args(["-c", &script]).current_dir(root));
    };
    run_guide_script("setup.sh");
    run_guide_script("run_autograder");
    let results = read_json(&root.join("results/results.json"));
    assert_eq!((&results["score"], &results["output_format"]), (&json!(100.0), &json!("text")));
    assert!((sum_field(&results, "score") - 100.0).abs() < 0.05, "{results}");
    assert!(results["output"].as_str().unwrap().contains("alpha-beta"), "{results}");

    fs::remove_file(root.join("submission/bot.js")).unwrap();
    run_guide_script("run_autograder");
    let results = read_json(&root.join("results/results.json"));
    assert_eq!((&results["score"], sum_field(&results, "max_score")), (&json!(0.0), 100.0));
}

#[test]
fn classroom_50_script_gives_partial_credit_without_the_diff() {
    let directory = create_directory(&[
        ("bin/autograder.py", extract_script("autograder.py").as_bytes()),
        ("checkout/bot.js", create_flawed_bot().as_bytes()),
    ]);
    let (root, checkout) = (directory.path(), directory.path().join("checkout"));
    symlink(env!("CARGO_BIN_EXE_noughts"), root.join("bin/noughts")).unwrap();
    let variables = ["CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL"];
    let mut command = Command::new("python3");
    command.arg(root.join("bin/autograder.py")).current_dir(&checkout);
    let log = run_script(root, command.envs(variables.map(|name| (name, name))));
    let result = read_json(&checkout.join("result.json"));
    assert_eq!(
        (&result["schema"], &result["review"]),
        (&json!("classroom50/result/v1"), &json!("COMMIT_URL"))
    );
    assert_eq!((&result["max-score"], sum_field(&result, "max-score")), (&json!(100), 100.0));
    assert!((1..100).contains(&result["score"].as_u64().unwrap()), "{result}");
    for text in [log, fs::read_to_string(checkout.join("release-body.md")).unwrap()] {
        assert!(text.contains("bot.js:2") && !text.contains("[2, 4, 6]"), "{text}");
    }
}
