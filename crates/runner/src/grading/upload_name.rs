//! Parses the names that Moodle and Canvas give to students' uploads.

/// One student's file or directory, in a bulk download of a class.
#[derive(Debug, PartialEq)]
pub struct Upload {
    /// The student's name and ID, which are the same for all their uploads.
    pub student: String,
    /// The original file name. It is empty for a student's directory.
    pub name: String,
    /// Canvas's ID for the upload, which increases with time, or 0 if there is none.
    pub upload_id: u64,
    /// Whether it is text or a link that was entered in the platform, which is exported as HTML.
    pub is_online_text: bool,
}

/// Parses the file or directory `name`. Returns `None` unless it has the format of Moodle or
/// Canvas.
pub fn parse_upload_name(name: &str) -> Option<Upload> {
    parse_moodle_name(name).or_else(|| parse_canvas_name(name))
}

/// Parses `NAME_ID_assignsubmission_PLUGIN` for a directory, followed by `_FILE` for a file.
fn parse_moodle_name(name: &str) -> Option<Upload> {
    let (student, suffix) = name.split_once("_assignsubmission_")?;
    let (plugin, file) = suffix.split_once('_').unwrap_or((suffix, ""));
    let is_online_text = plugin != "file";
    Some(Upload { student: student.into(), name: file.into(), upload_id: 0, is_online_text })
}

/// Parses `name_ID_UPLOAD_FILE`, `name_ID_text.html` or `name_ID_link.html`, with an optional
/// `LATE_` before the ID. With anonymous grading there is no name, and the ID is `anon_` and five
/// characters.
fn parse_canvas_name(name: &str) -> Option<Upload> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_number = |part: &str| part.parse::<u64>().is_ok();
    let id_index = (1..parts.len() - 1)
        .find(|&index| parts[index - 1] == "anon" || is_number(parts[index]))?;
    let mut student = parts[..=id_index].to_vec();
    student.retain(|&part| part != "LATE");
    let student = student.join("_");
    match parts[id_index + 1..] {
        [page @ ("text.html" | "link.html")] => {
            Some(Upload { student, name: page.into(), upload_id: 0, is_online_text: true })
        }
        // An upload ID has more digits than a month or day, as in `lab_2024_10_ada.py`.
        [upload_id, ref file @ ..] if upload_id.len() > 2 && !file.is_empty() => {
            let (name, upload_id) = (file.join("_"), upload_id.parse().ok()?);
            Some(Upload { student, name, upload_id, is_online_text: false })
        }
        _ => None,
    }
}

/// Restores `game.py` from `game-1.py`, which Canvas uses if the student has uploaded a `game.py`
/// before. Their other files still import `game`, and a Java class must match its file name.
pub fn strip_resubmission_suffix(name: &str) -> String {
    let Some((mut stem, extension)) = name.rsplit_once('.') else { return name.into() };
    while let Some((prefix, suffix)) = stem.rsplit_once('-')
        && !prefix.is_empty()
        && suffix.parse::<u8>().is_ok()
    {
        stem = prefix;
    }
    format!("{stem}.{extension}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_student_and_original_file_name() {
        for (download_name, student, name, is_online_text) in [
            ("lovelaceada_1234_567890_tic_tac_toe.py", "lovelaceada_1234", "tic_tac_toe.py", false),
            ("öztürkayşe_LATE_77_567891_a.zip", "öztürkayşe_77", "a.zip", false),
            ("group2_88_567892_1_game.py", "group2_88", "1_game.py", false),
            ("anon_k3Zq9_567893_game.py", "anon_k3Zq9", "game.py", false),
            ("LATE_anon_k3Zq9_link.html", "anon_k3Zq9", "link.html", true),
            ("liwei_99_text.html", "liwei_99", "text.html", true),
            ("李 伟_4021_assignsubmission_file_", "李 伟_4021", "", false),
            ("Ada L_4022_assignsubmission_file", "Ada L_4022", "", false),
            ("Ada L_4022_assignsubmission_file_my_bot.js", "Ada L_4022", "my_bot.js", false),
            ("Ada L_4022_assignsubmission_onlinetext_", "Ada L_4022", "", true),
        ] {
            let upload = parse_upload_name(download_name).unwrap();
            assert_eq!(
                (&*upload.student, &*upload.name, upload.is_online_text),
                (student, name, is_online_text)
            );
        }
    }

    #[test]
    fn rejects_names_without_platform_format() {
        for name in ["", "ada.py", "hw_1_ada.py", "lab_2024_10_ada.py", "ada_12_345", "hw3-ada_l"] {
            assert_eq!(parse_upload_name(name), None, "{name}");
        }
    }

    #[test]
    fn strips_resubmission_suffix() {
        let names = ["game-1.py", "Main-2-1.java", "tic-tac-toe.py", "hw-2024.py"];
        assert_eq!(
            names.map(strip_resubmission_suffix),
            ["game.py", "Main.java", names[2], names[3]]
        );
    }
}
