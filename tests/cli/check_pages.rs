//! Tests `check` on web pages. Each page in `tests/games/pages` documents the case that it covers.

use crate::check_games::{GAMES_DIRECTORY, assert_game_verdict, assert_no_verdict, check_game};
use crate::{Run, feed};
use std::fs;
use std::process::Command;

/// Checks `plain.html` with `code` in place of one of its comments.
fn check_plain_page(comment: &str, code: &str) -> Run {
    let read_fixture =
        |name: &str| fs::read_to_string(format!("{GAMES_DIRECTORY}/{name}")).unwrap();
    let directory = tempfile::tempdir().unwrap();
    let page = read_fixture("pages/plain.html").replace(comment, code).replace("../", "");
    fs::write(directory.path().join("plain.html"), page).unwrap();
    fs::write(directory.path().join("brain.js"), read_fixture("brain.js")).unwrap();
    fs::write(directory.path().join("rules.js"), read_fixture("pages/rules.js")).unwrap();
    check_game(&[directory.path().to_str().unwrap()])
}

#[test]
fn page_adapter_matches_browser_behaviour() {
    let mut node = Command::new("node");
    let run =
        feed(node.current_dir(GAMES_DIRECTORY).args(["--test", "pages/adapter.test.mjs"]), b"");
    assert_eq!(run.code, 0, "{}", run.out);
}

#[test]
fn module_loader_matches_node_behaviour() {
    let mut node = Command::new("node");
    let run =
        feed(node.current_dir(GAMES_DIRECTORY).args(["--test", "pages/modules.test.mjs"]), b"");
    assert_eq!(run.code, 0, "{}", run.out);
}

#[test]
fn plays_game_guarded_by_import_meta_main() {
    let report =
        assert_game_verdict(&check_game(&["pages/import_meta_main.mjs", "brain.js"]), "perfect");
    assert_eq!(report["judged"], "game");
}

#[test]
fn dom_classes_replace_node_globals() {
    let code = r#"Storage.prototype.setObject = function (key, value) {
            this.setItem(key, JSON.stringify(value));
        };
        localStorage.setObject("board", board);
        sessionStorage.setObject("board", board);"#;
    assert_game_verdict(&check_plain_page("/* while busy */", code), "perfect");
}

#[test]
fn nodes_inherit_from_the_event_target_prototype() {
    let code = r#"EventTarget.prototype.on = EventTarget.prototype.addEventListener;
        class Bus extends EventTarget { emit(type) { this.dispatchEvent(new Event(type)); } }
        const bus = new Bus();
        depth = 1;
        document.on("level", () => bus.emit("level"));
        bus.on("level", () => { if (document.body instanceof EventTarget) depth = 9; });
        document.dispatchEvent(new Event("level"));"#;
    assert_game_verdict(&check_plain_page("/* at the start */", code), "perfect");
}

#[test]
fn finds_level_in_nested_settings() {
    let convention_notes = assert_game_verdict(
        &check_game(&["pages/settings.html", "brain.js"]),
        "perfect",
    )["reading"]
        .clone();
    assert!(
        convention_notes.to_string().contains("click “★★”, then click “OK”"),
        "{convention_notes}"
    );
}

#[test]
fn preserves_level_across_page_navigation() {
    let convention_notes = assert_game_verdict(
        &check_game(&["pages/site/index.html", "brain.js"]),
        "perfect",
    )["reading"]
        .clone();
    assert!(convention_notes.to_string().contains("click “Hard”"), "{convention_notes}");
}

#[test]
fn sets_level_by_key_press() {
    let key_handler_code =
        r#"depth = 1; onkeydown = (event) => { if (event.key === "h") depth = 9; };"#;
    let convention_notes = assert_game_verdict(
        &check_plain_page("/* at the start */", key_handler_code),
        "perfect",
    )["reading"]
        .clone();
    assert!(convention_notes.to_string().contains("press the h key"), "{convention_notes}");
}

#[test]
fn confirms_each_click_of_level_cycling_button() {
    let confirmation_code = r#"depth = 1; let level = 0;
        document.write("<button onclick=next()>Mode</button>");
        function next() { if (confirm("Sure?")) depth = [1, 1, 9][level = (level + 1) % 3]; }"#;
    let convention_notes =
        assert_game_verdict(&check_plain_page("/* at the start */", confirmation_code), "perfect")
            ["reading"]
            .clone();
    assert_eq!(
        convention_notes.to_string().matches("click “Sure? OK”").count(),
        2,
        "{convention_notes}"
    );
}

#[test]
fn gives_no_verdict_if_level_is_unreachable() {
    let disabled_button_code =
        r#"depth = 1; document.write('<button disabled onclick="depth = 9">Hard</button>');"#;
    assert_no_verdict(
        &check_plain_page("/* at the start */", disabled_button_code),
        "may be a stronger level",
    );
}

#[test]
fn counts_exception_only_if_page_code_stops_game() {
    let throwing_code = r#"document.querySelector("h1").textContent = "Your turn";"#;
    let advice = assert_game_verdict(
        &check_plain_page("/* afterwards */", throwing_code),
        "perfect",
    )["advice"]
        .to_string();
    assert!(advice.contains("all the same") && advice.contains("plain.html:15"), "{advice}");
    let report =
        assert_game_verdict(&check_plain_page("/* while busy */", throwing_code), "flawed");
    assert!(report["simplest_error"]["text"].to_string().contains("plain.html:13"), "{report}");
    let unsupported_api_run =
        check_plain_page("/* while busy */", "document.body.doWhatOnlyBrowsersDo();");
    assert_eq!(
        (unsupported_api_run.code, unsupported_api_run.out.as_str()),
        (2, ""),
        "{}",
        unsupported_api_run.err
    );
}

#[test]
fn plays_react_vue_and_angular_offline() {
    let convention_notes =
        assert_game_verdict(&check_game(&["pages/react.html", "brain.js"]), "perfect")["reading"]
            .clone();
    assert!(convention_notes.to_string().contains("click “Cruel”"), "{convention_notes}");
    assert_game_verdict(&check_game(&["pages/vue.html", "brain.js"]), "flawed");
    assert_game_verdict(&check_game(&["pages/angular.html", "brain.js"]), "perfect");
}

#[test]
fn waits_for_animations_and_countdowns() {
    assert_game_verdict(&check_game(&["pages/showy.html", "brain.js"]), "perfect");
}

#[test]
fn plays_unbundled_project_in_its_page() {
    let report =
        assert_game_verdict(&check_game(&["pages/project/src/index.js", "brain.js"]), "perfect");
    assert!(!report["reading"].to_string().contains("You start"), "{report}");
}

#[test]
fn loads_requested_major_version_of_library() {
    for page in ["versions/jquery4.html", "versions/react19/index.html"] {
        assert_game_verdict(&check_game(&[page, "brain.js"]), "perfect");
    }
}
