use crate::exit::Status;
use crate::server::Pyodide;
use anyhow::{Context, Result};
use noughts_io::console::print_to_stderr;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

/// The port that is tried first. Browser storage is per origin, so a fixed port keeps the
/// workshop's saved code.
const DEFAULT_PORT: u16 = 3939;

/// Serve the game to this computer, and open it in a browser
#[derive(clap::Args, Default)]
#[command(after_help = "Example:\n  noughts serve --port 8000 --no-open")]
pub struct Serve {
    /// The port; 0 picks a free one [default: 3939, or a free one if that is taken]
    #[arg(long)]
    port: Option<u16>,

    /// Only print the address
    #[arg(long)]
    no_open: bool,

    /// A copy of Pyodide, which runs Python in the page [default: the page offers to download it
    /// from Pyodide's CDN]
    #[arg(long, value_name = "DIRECTORY")]
    pyodide: Option<PathBuf>,
}

impl Serve {
    pub fn run(self) -> Result<Status> {
        let pyodide = self.pyodide.as_deref().map(Pyodide::read_directory).transpose()?;
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match self.port {
            Some(port) => bind(port).with_context(|| {
                format!("cannot listen on port {port}; --port 0 picks a free one")
            })?,
            None => {
                bind(DEFAULT_PORT).or_else(|_| bind(0)).context("cannot listen on this computer")?
            }
        };
        let url = format!("http://{}/", listener.local_addr()?);
        writeln!(io::stdout(), "{url}").ok();
        print_to_stderr("noughts is ready at that address. Ctrl-C stops it.");
        if !self.no_open {
            // Launching a browser can block, and the server must accept connections meanwhile.
            std::thread::spawn(move || {
                if !open_browser(&url) {
                    print_to_stderr(format_args!(
                        "No browser opened. Visit {url}, or play in the terminal with `noughts play`."
                    ));
                }
            });
        }
        crate::server::run(listener, pyodide.unwrap_or_default())?;
        Ok(Status::Done)
    }
}

/// Opens `url` in the program that `BROWSER` names, or else in the desktop's default browser.
/// Returns whether one was started.
fn open_browser(url: &str) -> bool {
    let read_variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(browser) = read_variable("BROWSER") {
        return open::with(url, browser).is_ok();
    }
    // Without a desktop, the only browsers are text ones, which cannot show the page.
    let desktop_variables = ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"];
    let has_desktop = cfg!(any(windows, target_os = "macos"))
        || desktop_variables.into_iter().any(|name| read_variable(name).is_some());
    has_desktop && open::that(url).is_ok()
}
