//! Tests `check --each` on bulk downloads from Canvas, Moodle, Gradescope and the classrooms on
//! GitHub.

use crate::{Run, feed, program};
use serde_json::Value;
use std::fs;
use std::io::{Cursor, Write};
use std::sync::LazyLock;
use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

const PERFECT_BOT: &str = include_str!("../bots/workshop.js");
static FLAWED_BOT: LazyLock<String> = LazyLock::new(|| PERFECT_BOT.replace(", [2, 4, 6]", ""));
const PDF: &[u8] = b"%PDF-1.7\n\xe2\xe3\xcf\xd3";

type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn create_zip(files: Files) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn create_directory(files: Files) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    directory
}

pub fn run_check(directory: &TempDir, arguments: &[&str]) -> Run {
    feed(program().current_dir(directory).arg("check").args(arguments), b"")
}

/// Runs `--each` on `class_path`, and returns each row as `student: verdict files` or `student:
/// error`.
pub fn grade_class(directory: &TempDir, class_path: &str) -> Vec<String> {
    let format_row = |object: Value| {
        let to_string = |value: &Value| value.as_str().unwrap().to_owned();
        let files: Vec<String> =
            object["files"].as_array().unwrap().iter().map(to_string).collect();
        match object.get("error") {
            Some(error) => format!("{}: {}", to_string(&object["file"]), to_string(error)),
            None => format!(
                "{}: {} {}",
                to_string(&object["file"]),
                to_string(&object["verdict"]),
                files.join(" ")
            ),
        }
    };
    run_check(directory, &["--each", class_path, "--json"])
        .objects()
        .into_iter()
        .map(format_row)
        .collect()
}

#[test]
fn groups_canvas_uploads_by_student_in_directory_or_archive() {
    let project_archive = create_zip(&[
        ("__MACOSX/ttt/._bot.js", b"\0\x05\x16\x07"),
        ("ttt/old/bot.js", FLAWED_BOT.as_bytes()),
        ("ttt/bot.js", PERFECT_BOT.as_bytes()),
    ]);
    let uploads: Files = &[
        ("adaeze_11_9001_bot.js", PERFECT_BOT.as_bytes()),
        ("adaeze_11_9002_report.pdf", PDF),
        ("adaeze_11_9003_bot-1.js", FLAWED_BOT.as_bytes()),
        ("ben_LATE_12_9004_ttt.zip", &project_archive),
        ("cem_13_9005_essay.pdf", PDF),
        ("dana_14_link.html", b"<html><script>location = 'elsewhere'</script></html>"),
    ];
    let expected = [
        "adaeze_11: flawed bot.js",
        "ben_12: perfect ttt.zip/ttt/bot.js",
        "cem_13: no program was handed in, only essay.pdf",
        "dana_14: no program was handed in, only a text or a link",
    ];
    assert_eq!(grade_class(&create_directory(uploads), "."), expected);
    assert_eq!(
        grade_class(&create_directory(&[("submissions.zip", &create_zip(uploads))]), "."),
        expected
    );
}

#[test]
fn groups_moodle_directories_by_student() {
    let class_archive = create_zip(&[
        ("Ayşe Öz_21_assignsubmission_file_/bot.js", FLAWED_BOT.as_bytes()),
        ("Ayşe Öz_21_assignsubmission_onlinetext_/onlinetext.html", b"<p>Done</p>"),
        (
            "Wei Li_22_assignsubmission_file/a.zip",
            &create_zip(&[("b.zip", &create_zip(&[("bot.js", FLAWED_BOT.as_bytes())]))]),
        ),
        ("Wei Li_23_assignsubmission_file_work.rar", b"Rar!"),
    ]);
    let expected = [
        "Ayşe Öz_21: flawed bot.js",
        "Wei Li_22: flawed a.zip/b.zip/bot.js",
        "Wei Li_23: no program was handed in, only work.rar; of archives, only zip is opened",
    ];
    assert_eq!(
        grade_class(&create_directory(&[("AI-Task 3-77.zip", &class_archive)]), "AI-Task 3-77.zip"),
        expected
    );
}

#[test]
fn treats_each_cloned_repository_as_one_submission() {
    let directory = create_directory(&[
        ("ttt-submissions/ttt-ada/.git/hooks/a.js", PERFECT_BOT.as_bytes()),
        ("ttt-submissions/ttt-ada/bot.test.js", PERFECT_BOT.as_bytes()),
        ("ttt-submissions/ttt-ada/src/bot.js", FLAWED_BOT.as_bytes()),
        ("ttt-submissions/ttt-ada.pdf", PDF),
        ("ttt-submissions/ttt-ben/README.md", b"To do"),
        ("classroom_roster.csv", b"identifier"),
    ]);
    let expected =
        ["ttt-ada: flawed src/bot.js", "ttt-ben: no program was handed in, only README.md"];
    assert_eq!(grade_class(&directory, "."), expected);
}

#[test]
fn invalid_archive_affects_only_its_own_row() {
    let outside_directory = TempDir::with_prefix("outside").unwrap();
    let target = outside_directory.path().join("escaped.txt");
    let traversal_path = format!("{}{}", "../".repeat(12), target.display());
    let mut symlink_writer = ZipWriter::new(Cursor::new(Vec::new()));
    symlink_writer
        .add_symlink("way", outside_directory.path().display(), SimpleFileOptions::default())
        .unwrap();
    symlink_writer.start_file("way/escaped.txt", SimpleFileOptions::default()).unwrap();
    let nested_archive =
        (0..4).fold(create_zip(&[]), |inner_archive, _| create_zip(&[("in.zip", &inner_archive)]));
    let oversized_archive =
        create_zip(&[("in.zip", &create_zip(&[("zeros", &vec![0; 101 << 20])]))]);
    let directory = create_directory(&[
        ("absolute.zip", &create_zip(&[(target.to_str().unwrap(), b"")])),
        ("climbing.zip", &create_zip(&[(&traversal_path, b"")])),
        ("damaged.zip", &nested_archive[..40]),
        ("large.zip", &oversized_archive),
        ("linked.zip", &symlink_writer.finish().unwrap().into_inner()),
        ("nested.zip", &nested_archive),
        ("sound.zip", &create_zip(&[("work\\bot.js", FLAWED_BOT.as_bytes())])),
    ]);
    let expected_reasons = [
        "no program",
        "outside its directory",
        "damaged",
        "100 MiB",
        "no program",
        "3 deep",
        "flawed",
    ];
    let rows = grade_class(&directory, ".");
    assert_eq!(rows.len(), expected_reasons.len());
    for (row, expected_reason) in rows.iter().zip(expected_reasons) {
        assert!(row.contains(expected_reason), "{row}");
    }
    assert!(!target.exists());
}

#[test]
fn checks_single_program_inside_zip_archive() {
    let directory =
        create_directory(&[("work.zip", &create_zip(&[("work/bot.js", FLAWED_BOT.as_bytes())]))]);
    assert_eq!(run_check(&directory, &["work.zip"]).code, 1);
}

#[test]
fn exports_preserve_names_and_include_failure_reason() {
    let directory =
        create_directory(&[("=Çağrı&李.js", FLAWED_BOT.as_bytes()), ("essay.pdf", PDF)]);
    let run = run_check(&directory, &["--each", ".", "--csv", "marks.txt", "--junit", "marks.xml"]);
    assert_eq!((run.code, run.out.lines().count()), (2, 3), "{}", run.out);
    let read_output = |name: &str| fs::read_to_string(directory.path().join(name)).unwrap();
    let (csv, xml) = (read_output("marks.txt"), read_output("marks.xml"));
    assert!(
        csv.starts_with("\u{feff}\"file\",\"verdict\",\"mistakes\",\"errors\",\"bug\",\"detail\",")
    );
    assert!(csv.contains("\n\"'=Çağrı&李.js\",\"flawed\","), "{csv}");
    assert!(xml.contains("name=\"=Çağrı&amp;李.js\""), "{xml}");
    assert!(xml.contains(">no program was handed in, only essay.pdf</error>"), "{xml}");
    let (attributes, text) =
        xml.split_once("<failure message=\"").unwrap().1.split_once('>').unwrap();
    assert!(text.starts_with(attributes.split('"').next().unwrap()), "{xml}");
}

const GRADES: &str = "\"file\",\"verdict\",\"mistakes\",\"errors\",\"bug\",\"detail\",\"files\"\n\
                      \"ada.js\",\"perfect\",0,0,\"\",\"\",\"ada.js\"\n\
                      \"ben.js\",\"flawed\",1,0,\"\",\"\",\"ben.js\"\n";
const INFINITE_LOOP: &[u8] = b"while (true) {}\nfunction bestMove(board) { return 0; }\n";

fn run_check_line(directory: &TempDir, arguments: &str) -> Run {
    run_check(directory, &arguments.split(' ').collect::<Vec<_>>())
}

fn read_file(directory: &TempDir, name: &str) -> String {
    fs::read_to_string(directory.path().join(name)).unwrap()
}

#[test]
fn run_without_grades_preserves_existing_export() {
    let directory = create_directory(&[
        ("grades.csv", GRADES.as_bytes()),
        ("class/ada.js", FLAWED_BOT.as_bytes()),
        ("essays/ada.pdf", PDF),
        ("scripts/plot.js", b"const scale = 1;"),
    ]);
    for (arguments, expected) in [
        ("--each clas", "cannot read clas"),
        ("--each class clas --force", "cannot read clas"),
        ("--each essays", "grades.csv was kept"),
        ("--each scripts", "grades.csv was kept"),
        ("--each grades.csv", "no files"),
        ("class", "--each"),
        ("clas", "--each"),
    ] {
        let run = run_check_line(&directory, &format!("{arguments} --csv grades.csv"));
        assert!(run.code == 2 && run.err.contains(expected), "{arguments}: {}", run.err);
        assert_eq!(read_file(&directory, "grades.csv"), GRADES, "{arguments}");
    }
    assert_eq!(run_check_line(&directory, "--each clas --csv new.csv").code, 2);
    assert!(!directory.path().join("new.csv").exists());
    run_check_line(&directory, "--each essays --csv grades.csv --force");
    assert!(read_file(&directory, "grades.csv").contains("ada.pdf"));
}

#[test]
fn rerun_overwrites_previous_exports() {
    let directory =
        create_directory(&[("class/=Çağrı.js", FLAWED_BOT.as_bytes()), ("grades.xml", b"")]);
    let arguments = "--each class --csv grades.csv --junit grades.xml";
    assert_eq!(run_check_line(&directory, arguments).code, 1);
    let junit = read_file(&directory, "grades.xml");
    run_check_line(&directory, "--each class --time 0.000001 --junit grades.xml");
    assert_eq!(read_file(&directory, "grades.xml"), junit);
    // A run that grades nobody replaces the old grade only with `--force`.
    fs::write(directory.path().join("class/=Çağrı.js"), "function (").unwrap();
    assert_eq!(run_check_line(&directory, &format!("{arguments} --force")).code, 2);
    for name in ["grades.csv", "grades.xml"] {
        assert!(read_file(&directory, name).contains("\"unreadable\""), "{name}");
    }
}

#[test]
fn overwrites_unrelated_file_only_with_force() {
    let annotated = GRADES.replace('\n', ",points\n");
    for (flag, contents) in [
        ("--csv", "Notes\n"),
        ("--csv", &annotated),
        ("--junit", GRADES),
        ("--junit", "<testsuites name=\"pytest\"></testsuites>"),
    ] {
        let directory =
            create_directory(&[("class/ada.pdf", PDF), ("output", contents.as_bytes())]);
        let run = run_check(&directory, &["--each", "class", flag, "output"]);
        assert!(run.out.is_empty() && run.err.contains("--force"), "{}", run.err);
        assert_eq!((run.code, read_file(&directory, "output").as_str()), (2, contents));
        run_check(&directory, &["--each", "class", flag, "output", "--force"]);
        assert!(read_file(&directory, "output").contains("ada.pdf"));
    }
}

#[cfg(unix)]
#[test]
fn resolves_links_in_output_paths() {
    let directory = create_directory(&[
        ("grades.csv", GRADES.as_bytes()),
        ("class/ada.txt", FLAWED_BOT.as_bytes()),
        ("class/ben/notes.txt", b"Notes"),
    ]);
    let get_path = |name: &str| directory.path().join(name);
    for (target, link) in [("grades.csv", "link"), ("new", "dangling"), ("class/ada.txt", "ada")] {
        std::os::unix::fs::symlink(target, get_path(link)).unwrap();
    }
    fs::hard_link(get_path("grades.csv"), get_path("hard")).unwrap();
    for (arguments, expected) in [
        ("--csv grades.csv --junit class/../grades.csv", "same file"),
        ("--csv grades.csv --junit link", "same file"),
        ("--csv grades.csv --junit hard", "same file"),
        ("--csv ./new --junit dangling", "same file"),
        ("--csv -", "a file's name"),
        ("--csv ada", "submission"),
        ("--junit class/ben/notes.txt", "submission"),
    ] {
        let run = run_check_line(&directory, &format!("--each class --force {arguments}"));
        assert!(run.code == 2 && run.err.contains(expected), "{arguments}: {}", run.err);
    }
    assert_eq!(read_file(&directory, "grades.csv"), GRADES);
    assert_eq!(read_file(&directory, "class/ada.txt"), *FLAWED_BOT);
    assert!(!get_path("new").exists());
    run_check_line(&directory, "--each class/ben --csv dangling");
    assert!(
        get_path("dangling").is_symlink() && read_file(&directory, "new").contains("notes.txt")
    );
}

#[cfg(unix)]
#[test]
fn interrupt_preserves_existing_grades() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let directory = create_directory(&[
        ("grades.csv", GRADES.as_bytes()),
        ("class/ada.js", FLAWED_BOT.as_bytes()),
        ("class/ben.js", INFINITE_LOOP),
        ("class/cem.js", INFINITE_LOOP),
    ]);
    let mut child = program()
        .current_dir(&directory)
        .args("check --each class --csv grades.csv --junit new.xml".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.nth(1).unwrap().unwrap().contains("flawed"));
    // SAFETY: the child has not been reaped, so its process ID has not been reused.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    child.wait().unwrap();
    assert_eq!(read_file(&directory, "grades.csv"), GRADES);
    assert_eq!(read_file(&directory, "new.xml").matches("type=\"incomplete\"").count(), 2);
}

#[test]
fn writes_exports_when_stdout_is_closed() {
    let directory = create_directory(&[("class/ada.pdf", PDF), ("class/ben.pdf", PDF)]);
    let (_, writer) = std::io::pipe().unwrap();
    let arguments = "check --each class --csv grades.csv".split(' ');
    let output = program().current_dir(&directory).args(arguments).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(read_file(&directory, "grades.csv").lines().count(), 3);
}

#[test]
fn reports_timed_out_submission_as_incomplete() {
    let directory = create_directory(&[
        ("class/ada.js", INFINITE_LOOP),
        ("class/ben.zip", &create_zip(&[("bot.js", INFINITE_LOOP)])),
    ]);
    let run = run_check_line(&directory, "--each class --time 0.001 --json --csv grades.csv");
    let verdicts: Vec<Value> = run.objects().iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!((run.code, verdicts), (3, vec!["incomplete".into(); 2]), "{}", run.out);
    assert_eq!(read_file(&directory, "grades.csv").matches(",\"incomplete\",").count(), 2);
}

#[cfg(unix)]
#[test]
fn control_characters_are_escaped_in_every_output() {
    let throws_on_load = br#"throw new Error("a\0b\x1b[2Jc\x9b"); function bestMove(board) {}"#;
    let throws_on_call = PERFECT_BOT.replacen('{', r#"{ throw new Error("a\0b\x1b[2Jc\x9b");"#, 1);
    let directory = create_directory(&[
        ("class/\x1b[31mada\n.js", throws_on_load),
        ("class/ben.js", throws_on_call.as_bytes()),
    ]);
    let run = run_check_line(&directory, "--each class --csv grades.csv --junit grades.xml");
    let files = ["grades.csv", "grades.xml"].map(|name| read_file(&directory, name));
    for output in [run.out, run.err].iter().chain(&files) {
        assert!(
            !output.contains(|character: char| character.is_control() && character != '\n'),
            "{output:?}"
        );
        assert!(output.contains(r"\x1b[31mada\x0a.js"), "{output}");
    }
}

/// An archive with an empty PDF under each name, and no UTF-8 flag.
fn create_unflagged_zip(names: &[Vec<u8>]) -> Vec<u8> {
    let placeholders = names
        .iter()
        .zip('A'..)
        .map(|(name, letter)| format!("{}.pdf", letter.to_string().repeat(name.len())));
    let placeholders: Vec<String> = placeholders.collect();
    let files: Vec<(&str, &[u8])> = placeholders.iter().map(|name| (&name[..], &b""[..])).collect();
    let mut archive = create_zip(&files);
    for (name, placeholder) in names.iter().zip(&placeholders) {
        let bytes = placeholder.as_bytes();
        while let Some(start) = archive.windows(bytes.len()).position(|window| window == bytes) {
            archive[start..start + name.len()].copy_from_slice(name);
        }
    }
    archive
}

fn assert_student_names(directory: &TempDir, class_path: &str, expected: &[&str]) {
    let mut expected: Vec<String> = expected
        .iter()
        .map(|name| format!("{name}.pdf: no program was handed in, only {name}.pdf"))
        .collect();
    let mut actual = grade_class(directory, class_path);
    expected.sort();
    actual.sort();
    assert_eq!(actual, expected);
}

#[test]
fn archive_names_are_decoded_from_their_code_page() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1254};
    let assert_decoded = |names: &[Vec<u8>], expected: &[&str]| {
        let directory = create_directory(&[("class.zip", &create_unflagged_zip(names))]);
        assert_student_names(&directory, "class.zip", expected);
    };
    for (encoding, names) in [
        // The GBK bytes of 郑伟 are also valid UTF-8.
        (GBK, &["张三", "王芳", "黄晓明", "郑伟"][..]),
        (GBK, &["李伟", "李四"]),
        // The second byte of 能 and of ソ is a backslash.
        (SHIFT_JIS, &["山田太郎", "小林さくら", "能登", "ソフィア"]),
        (WINDOWS_1254, &["Ayşe Öztürk", "Çağrı Yılmaz"]),
        (UTF_8, &["李伟", "Ayşe", "Иван"]),
    ] {
        let encoded: Vec<_> = names.iter().map(|name| encoding.encode(name).0.to_vec()).collect();
        assert_decoded(&encoded, names);
    }
    let cp437 = [b"M\x81ller".to_vec(), b"M\xa6 Pe\xa4a".to_vec(), "Zoë".into()];
    assert_decoded(&cp437, &["Müller", "Mª Peña", "Zoë"]);
    assert_decoded(&[b"Ay\x9fe".to_vec(), b"\x80a\xa7r\x8d".to_vec()], &["Ayşe", "Çağrı"]);
}

#[cfg(target_os = "linux")]
#[test]
fn decodes_legacy_file_names_on_disk() {
    use std::os::unix::ffi::OsStrExt;
    let (directory, names) = (create_directory(&[]), ["张三", "王芳", "黄晓明"]);
    for name in names {
        let bytes = [&encoding_rs::GBK.encode(name).0[..], b".pdf"].concat();
        fs::write(directory.path().join(std::ffi::OsStr::from_bytes(&bytes)), PDF).unwrap();
    }
    assert_student_names(&directory, ".", &names);
}

#[test]
fn reports_corrupt_archive_if_other_files_get_no_verdict() {
    let directory = create_directory(&[
        ("ada/a.zip", b"PK"),
        ("ada/config.js", b"const size = 3;"),
        ("ben/a.zip", b"PK"),
        ("ben/b.zip", &create_zip(&[("bot.js", FLAWED_BOT.as_bytes())])),
        ("ben/config.js", b"const size = 3;"),
    ]);
    let rows = grade_class(&directory, ".");
    assert!(rows[0].starts_with("ada: cannot unpack a.zip"), "{rows:?}");
    assert!(rows[1].starts_with("ben: flawed"), "{rows:?}");
}

#[test]
fn names_that_only_resemble_canvas_uploads_are_separate_students() {
    let directory = create_directory(&[("hw_1_2024_ada.pdf", PDF), ("hw_1_2024_ben.pdf", PDF)]);
    let rows = grade_class(&directory, ".");
    let names: Vec<&str> = rows.iter().filter_map(|row| row.split(':').next()).collect();
    assert_eq!(names, ["hw_1_2024_ada.pdf", "hw_1_2024_ben.pdf"]);
}

#[test]
fn names_gradescope_submissions_from_metadata_in_directory_or_archive() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ada L\n    :email: ada@example.edu\n  \
        - :name: Alan T\nsubmission_2:\n  :submitters:\n  - :name: Emmy N\nsubmission_3:\n  \
        :submitters:\n  - :name: Emmy N\n";
    let files: Files = &[
        ("assignment_7_export/submission_metadata.yml", metadata.as_bytes()),
        ("assignment_7_export/submission_1/a.pdf", PDF),
        ("assignment_7_export/submission_2/b.pdf", PDF),
        ("assignment_7_export/submission_3/c.pdf", PDF),
        ("assignment_7_export/submission_4/d.pdf", PDF),
    ];
    let expected = [
        "Ada L, Alan T: no program was handed in, only a.pdf",
        "Emmy N (submission_2): no program was handed in, only b.pdf",
        "Emmy N (submission_3): no program was handed in, only c.pdf",
        "submission_4: no program was handed in, only d.pdf",
    ];
    let (extracted, zipped) =
        (create_directory(files), create_directory(&[("a.zip", &create_zip(files))]));
    for (directory, path) in
        [(&extracted, "."), (&extracted, "assignment_7_export"), (&zipped, "a.zip")]
    {
        assert_eq!(grade_class(directory, path), expected, "{path}");
    }
    let rows = run_check(&zipped, &["--each", "a.zip", "--json"]).objects();
    assert_eq!(rows[0]["emails"], serde_json::json!(["ada@example.edu"]));
}

#[test]
fn names_classroom_50_repositories_by_username() {
    let directory = create_directory(&[
        ("class/cs-1-ttt_submissions_2026_10_01_T_09_00_00/scores.csv", b"username\n"),
        ("class/cs-1-ttt_submissions_2026_10_01_T_09_00_00/cs-1-ttt-ada-l/a.pdf", PDF),
        ("renamed/cs-1-ttt-alan/.classroom50.yaml", b"classroom: \"cs-1\"\nassignment: ttt\n"),
        ("renamed/cs-1-ttt-alan/b.pdf", PDF),
    ]);
    assert_eq!(grade_class(&directory, "class"), ["ada-l: no program was handed in, only a.pdf"]);
    assert_eq!(grade_class(&directory, "renamed"), ["alan: no program was handed in, only b.pdf"]);
}
