//! Recognizes the toolkits and languages that the checker cannot play, so that an error names them.

use super::file_kind::{FileKind, get_extension, get_file_name};
use super::source_file::{SourceFile, contains_identifier};
use noughts_messages::Message;
use std::path::PathBuf;

struct Toolkit {
    name: &'static str,
    /// A program must name one of these on an import line.
    modules: &'static [&'static str],
    /// Unless this is empty, it must also contain one of these, because editors add unused imports.
    usages: &'static [&'static str],
}

const fn define_toolkit(
    name: &'static str,
    modules: &'static [&'static str],
    usages: &'static [&'static str],
) -> Toolkit {
    Toolkit { name, modules, usages }
}

const PYTHON_TOOLKITS: &[Toolkit] = &[
    define_toolkit(
        "turtle",
        &["turtle"],
        &["Turtle(", "turtle.", "Screen(", "onscreenclick", "goto(", "forward("],
    ),
    define_toolkit("curses", &["curses"], &["initscr", "wrapper("]),
    define_toolkit("Qt", &["PyQt4", "PyQt5", "PyQt6", "PySide2", "PySide6"], &["QApplication"]),
    define_toolkit("Kivy", &["kivy", "kivymd"], &["App"]),
    define_toolkit("wxPython", &["wx"], &["wx."]),
    define_toolkit("GTK", &["gi"], &["Gtk"]),
    define_toolkit("Arcade", &["arcade"], &["arcade."]),
    define_toolkit("pyglet", &["pyglet"], &["pyglet."]),
    define_toolkit("Pygame Zero", &["pgzrun"], &[]),
    define_toolkit("Ursina", &["ursina"], &[]),
    define_toolkit("Flet", &["flet"], &[]),
    define_toolkit("Textual", &["textual"], &[]),
    define_toolkit("OpenCV", &["cv2"], &["imshow"]),
    define_toolkit("ipywidgets", &["ipywidgets"], &["on_click"]),
    define_toolkit("Streamlit", &["streamlit"], &[]),
    define_toolkit("Gradio", &["gradio"], &[]),
    define_toolkit("Flask", &["flask"], &["Flask("]),
    define_toolkit("FastAPI", &["fastapi"], &["FastAPI("]),
    define_toolkit("Django", &["django"], &[]),
    define_toolkit("Discord", &["discord"], &[]),
];
const JAVASCRIPT_TOOLKITS: &[Toolkit] = &[
    define_toolkit("Angular", &["@angular/core"], &[]),
    define_toolkit("Vue's single-file components", &["vue"], &[".vue'", ".vue\""]),
    define_toolkit("Svelte", &["svelte"], &[]),
    define_toolkit("React Native", &["react-native"], &[]),
    define_toolkit("Next.js", &["next"], &["\"next", "'next"]),
    define_toolkit("Phaser", &["phaser"], &["Phaser."]),
    define_toolkit("PixiJS", &["pixi"], &["PIXI", "Application"]),
    define_toolkit("three.js", &["three"], &["WebGLRenderer", "@react-three"]),
    define_toolkit("Socket.IO", &["socket.io"], &[]),
    define_toolkit("blessed", &["blessed"], &[]),
    define_toolkit("Ink", &["ink"], &["useInput"]),
];
const JAVA_TOOLKITS: &[Toolkit] = &[
    define_toolkit("JavaFX", &["javafx"], &["Application", "Stage"]),
    define_toolkit("Android", &["android", "androidx"], &[]),
    define_toolkit("libGDX", &["com.badlogic.gdx"], &[]),
    define_toolkit("Processing", &["processing.core"], &[]),
    define_toolkit("Spring", &["org.springframework"], &[]),
    define_toolkit("Swing", &["javax.swing"], &["JFrame", "JOptionPane", "JPanel", "JApplet"]),
    define_toolkit("AWT", &["java.awt"], &["Frame", "Applet"]),
];
const NATIVE_TOOLKITS: &[Toolkit] = &[
    define_toolkit("ncurses", &["ncurses", "ncursesw", "curses"], &["initscr"]),
    define_toolkit("SFML", &["SFML"], &["Window"]),
    define_toolkit("SDL", &["SDL", "SDL2", "SDL3"], &[]),
    define_toolkit("raylib", &["raylib"], &[]),
    define_toolkit("Qt", &["QApplication", "QtWidgets", "QMainWindow", "QWidget"], &[]),
    define_toolkit("GTK", &["gtk", "gtkmm"], &[]),
    define_toolkit("wxWidgets", &["wx"], &[]),
    define_toolkit("Allegro", &["allegro", "allegro5"], &[]),
    define_toolkit("OpenGL", &["GL", "GLUT", "GLFW", "glut"], &[]),
    define_toolkit("Borland's graphics.h", &["graphics"], &["initgraph", "initwindow"]),
    define_toolkit("Win32 windows", &["windows", "Windows"], &["CreateWindow"]),
];

/// Each language with its file extensions.
const LANGUAGES: &[(&str, &[&str])] = &[
    ("C#", &["cs"]),
    ("Visual Basic", &["vb"]),
    ("F#", &["fs"]),
    ("Kotlin", &["kt"]),
    ("Scala", &["scala"]),
    ("Swift", &["swift"]),
    ("Dart", &["dart"]),
    ("Go", &["go"]),
    ("Rust", &["rs"]),
    ("Ruby", &["rb"]),
    ("PHP", &["php"]),
    ("Lua", &["lua"]),
    ("Haskell", &["hs"]),
    ("OCaml", &["ml"]),
    ("Elixir", &["ex", "exs"]),
    ("Julia", &["jl"]),
    ("R", &["r"]),
    ("Pascal", &["pas"]),
    ("Lisp", &["lisp", "clj", "rkt", "scm"]),
    ("Perl or Prolog", &["pl"]),
    ("MATLAB or Objective-C", &["m"]),
    ("Processing", &["pde"]),
    ("GDScript", &["gd"]),
    ("Scratch", &["sb3"]),
    ("Vue", &["vue"]),
    ("Svelte", &["svelte"]),
];

/// Returns the error message for a program whose `files` use a toolkit that the checker cannot play.
pub fn describe_unsupported_toolkit(files: &[SourceFile]) -> Option<Message> {
    let kind = files.first()?.kind;
    let toolkits = match kind {
        FileKind::Python => PYTHON_TOOLKITS,
        FileKind::JavaScript | FileKind::Html => JAVASCRIPT_TOOLKITS,
        FileKind::Java => JAVA_TOOLKITS,
        FileKind::Native | FileKind::Header => NATIVE_TOOLKITS,
    };
    let is_import_line = |line: &&str| {
        ["import ", "#include", "require(", "<script", "} from "]
            .iter()
            .any(|keyword| line.contains(keyword))
    };
    let import_lines: Vec<&str> =
        files.iter().flat_map(|file| file.text.lines()).filter(is_import_line).collect();
    let is_imported = |module: &&str| {
        import_lines.iter().any(|line| contains_identifier(line, module))
            && files.iter().all(|file| file.get_stem() != *module)
    };
    let is_used = |usage: &&str| files.iter().any(|file| file.text.contains(usage));
    let toolkit = toolkits.iter().find(|toolkit| {
        toolkit.modules.iter().any(is_imported)
            && (toolkit.usages.is_empty() || toolkit.usages.iter().any(is_used))
    })?;
    let key = if kind.is_compiled() { "unplayed.toolkit" } else { "unplayed.toolkit-function" };
    Some(Message::new(key).with("toolkit", toolkit.name))
}

/// Returns an error message that names the language of the first source file among `paths` that
/// has no adapter, and says how to check such a program.
pub fn describe_unsupported_language(paths: &[PathBuf]) -> Option<String> {
    paths.iter().find_map(|path| {
        let extension = get_extension(path);
        let (language, _) =
            LANGUAGES.iter().find(|(_, extensions)| extensions.contains(&extension.as_str()))?;
        Some(format!(
            "{} is written in {language}, which the checker cannot run by itself. To check a \
             console version of the game, give the command that starts it: \
             noughts check --play -- COMMAND",
            noughts_io::console::replace_control_characters(&get_file_name(path))
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use noughts_messages::Argument;

    fn find_toolkit_name(files: &[(&str, &str)]) -> Option<String> {
        let create_file = |&(name, text): &(&str, &str)| {
            let path = PathBuf::from(name);
            SourceFile { kind: FileKind::from_path(&path).unwrap(), path, text: text.into() }
        };
        let files: Vec<SourceFile> = files.iter().map(create_file).collect();
        match describe_unsupported_toolkit(&files)?.args.remove("toolkit")? {
            Argument::Text(name) => Some(name),
            Argument::Message(_) => None,
        }
    }

    #[test]
    fn names_toolkit_that_is_imported_and_used() {
        for (name, text, expected) in [
            ("game.py", "from PyQt6.QtWidgets import QApplication", "Qt"),
            ("game.py", "import turtle\nturtle.onscreenclick(play)", "turtle"),
            ("Game.java", "import javax.swing.*;\nclass Game extends JFrame {}", "Swing"),
            ("game.cpp", "#include <SFML/Graphics.hpp>\nsf::RenderWindow window;", "SFML"),
            ("app.ts", "import {\n  Component,\n} from '@angular/core';", "Angular"),
        ] {
            assert_eq!(find_toolkit_name(&[(name, text)]).as_deref(), Some(expected));
        }
    }

    #[test]
    fn ignores_unused_import_and_own_module() {
        assert_eq!(find_toolkit_name(&[("game.py", "from turtle import width\ninput()")]), None);
        assert_eq!(find_toolkit_name(&[("game.c", "#include <windows.h>\nSleep(1);")]), None);
        let files = [("game.py", "import arcade\narcade.play()"), ("arcade.py", "")];
        assert_eq!(find_toolkit_name(&files), None);
    }
}
