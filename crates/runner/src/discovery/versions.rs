//! Distinguishes a learner's current files from earlier versions and tests, by path alone.

use std::path::{Path, PathBuf};

const OBSOLETE_KEYWORDS: [&str; 19] = [
    "archive",
    "archived",
    "attempt",
    "attempts",
    "backup",
    "backups",
    "bak",
    "broken",
    "copy",
    "deprecated",
    "draft",
    "drafts",
    "old",
    "orig",
    "original",
    "previous",
    "scratch",
    "unused",
    "wip",
];
const TEST_KEYWORDS: [&str; 5] = ["conftest", "spec", "test", "testing", "tests"];
/// A path with one of these words supersedes the same path without it.
const REVISION_KEYWORDS: [&str; 7] =
    ["corrected", "final", "fixed", "latest", "new", "revised", "updated"];
/// Words that precede a version number.
const VERSION_PREFIXES: [&str; 5] = ["attempt", "draft", "try", "v", "version"];

/// The version information in the words of a path.
#[derive(Default)]
struct VersionInfo {
    is_test: bool,
    is_obsolete: bool,
    /// The words that remain without version keywords and numbers.
    base_words: Vec<String>,
    is_revision: bool,
    version: u64,
}

/// Splits `text` into lowercase words at punctuation, camelCase boundaries and digits.
pub fn split_words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous_character = ' ';
    for character in text.chars() {
        let is_boundary = character.is_numeric() != previous_character.is_numeric()
            || (character.is_uppercase() && previous_character.is_lowercase())
            || !character.is_alphanumeric();
        if is_boundary {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.extend(character.to_lowercase());
        }
        previous_character = character;
    }
    words.retain(|word| !word.is_empty());
    words
}

impl VersionInfo {
    fn from_path(path: &Path) -> Self {
        let text = path.to_string_lossy();
        let mut info = Self { version: 1, ..Self::default() };
        let mut follows_version_prefix = false;
        for word in split_words(&text) {
            let is_listed_in = |keywords: &[&str]| keywords.contains(&word.as_str());
            info.is_test |= is_listed_in(&TEST_KEYWORDS);
            info.is_obsolete |= is_listed_in(&OBSOLETE_KEYWORDS);
            info.is_revision |= is_listed_in(&REVISION_KEYWORDS);
            // Browsers and Canvas number a second file of one name as `x (1)` and `x-1`. Other
            // numbers, as in `player2`, are part of the name.
            let is_duplicate = [format!("({word})"), format!("-{word}.")]
                .iter()
                .any(|pattern| text.contains(pattern.as_str()));
            match word.parse::<u64>() {
                Ok(number) if follows_version_prefix => info.version = number,
                Ok(number) if is_duplicate => info.version = number.saturating_add(1),
                _ if is_listed_in(&REVISION_KEYWORDS) || is_listed_in(&VERSION_PREFIXES) => {}
                _ => info.base_words.push(word.clone()),
            }
            follows_version_prefix = is_listed_in(&VERSION_PREFIXES);
        }
        info
    }

    /// Returns a sort key. A file with a lower rank is more likely to be the intended submission.
    fn get_rank(&self) -> (bool, bool) {
        (self.is_test, self.is_obsolete && !self.is_revision)
    }

    fn supersedes(&self, other: &Self) -> bool {
        self.base_words == other.base_words
            && (self.is_revision, self.version) > (other.is_revision, other.version)
    }
}

/// Returns the current files among the relative `paths`. If all are obsolete or tests, the
/// best-ranked ones count as current. An excluded path is kept if `is_dependency(path,
/// current_paths)` is true.
pub fn select_current(
    paths: &[PathBuf],
    is_dependency: impl Fn(&Path, &[&PathBuf]) -> bool,
) -> Vec<PathBuf> {
    let infos: Vec<VersionInfo> = paths.iter().map(|path| VersionInfo::from_path(path)).collect();
    let best_rank = infos.iter().map(VersionInfo::get_rank).min();
    let best_ranked: Vec<&VersionInfo> =
        infos.iter().filter(|info| Some(info.get_rank()) == best_rank).collect();
    let is_current = |info: &VersionInfo| {
        Some(info.get_rank()) == best_rank
            && !best_ranked.iter().any(|candidate| candidate.supersedes(info))
    };
    let (mut current_paths, mut excluded_paths) = (Vec::new(), Vec::new());
    for (path, info) in paths.iter().zip(&infos) {
        if is_current(info) { current_paths.push(path) } else { excluded_paths.push(path) }
    }
    excluded_paths.retain(|path| is_dependency(path, &current_paths));
    current_paths.into_iter().chain(excluded_paths).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_current_paths(paths: &str) -> String {
        let paths: Vec<PathBuf> = paths.split(", ").map(PathBuf::from).collect();
        let current_paths = select_current(&paths, |_, _| false);
        current_paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn excludes_superseded_versions_and_tests() {
        for (paths, expected) in [
            ("attempt1.py, tictactoe.py", "tictactoe.py"),
            ("attempt1.py, attempt2.py, attempt10.py", "attempt10.py"),
            ("old/game.py, src/game.py", "src/game.py"),
            ("game - Copy.py, game.py, gameOld.py, game_backup.py", "game.py"),
            ("game.py, game_final.py", "game_final.py"),
            ("game_v1.py, game_v2.py, rules.py", "game_v2.py, rules.py"),
            ("v1/Main.java, v2/Main.java", "v2/Main.java"),
            ("game (1).py, game.py", "game (1).py"),
            ("bot.js, bot.test.js, tests/check.js", "bot.js"),
        ] {
            assert_eq!(format_current_paths(paths), expected);
        }
    }

    #[test]
    fn keeps_names_that_resemble_version_keywords() {
        for paths in ["player1.py, player2.py", "gold.py, contest.py", "test.py", "a.js, a.html"] {
            assert_eq!(format_current_paths(paths), paths);
        }
    }
}
