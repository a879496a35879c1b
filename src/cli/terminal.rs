//! Progress, summaries and errors on standard error, and the exit status that they add up to.

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::error::{Error, ErrorKind, printable};
use crate::run::Listener;

const BAR_STEPS: f64 = 1e6;

/// Off a terminal, long work prints a plain line this often.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

struct ShownProgress {
    name: String,
    cost: f64,
    done: f64,
    start: Instant,
    last_line: Instant,
    bar: Option<ProgressBar>,
}

impl ShownProgress {
    /// Moves the bar or, if there is none, gives the line that is due.
    fn advance(&mut self, cost: f64) -> Option<String> {
        self.done += cost;
        let share = (self.done / self.cost).min(1.0);
        if let Some(bar) = &self.bar {
            bar.set_position((share * BAR_STEPS) as u64);
            return None;
        }
        if self.last_line.elapsed() < LINE_INTERVAL {
            return None;
        }
        self.last_line = Instant::now();
        let (name, spent) = (&self.name, self.start.elapsed());
        Some(match Duration::try_from_secs_f64(spent.as_secs_f64() * (1.0 - share) / share) {
            Ok(left) => format!("{name}: {:.0}% done, about {} left", 100.0 * share, HumanDuration(left)),
            // Nothing is finished yet, so there is no pace to go by.
            Err(_) => format!("{name}: still working, after {}", HumanDuration(spent)),
        })
    }
}

pub(super) struct Terminal {
    quiet: bool,
    shows_progress: bool,
    progress: RefCell<Option<ShownProgress>>,
    worst: Cell<Option<ErrorKind>>,
}

impl Terminal {
    pub(super) fn new(quiet: bool, shows_progress: bool) -> Self {
        Self { quiet, shows_progress: shows_progress && !quiet, progress: RefCell::new(None), worst: Cell::new(None) }
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self.worst.get() {
            None => 0,
            Some(ErrorKind::Failed) => 1,
            Some(ErrorKind::Input) => 2,
        })
    }

    /// A closed standard error is no reason to stop the work.
    fn print(&self, text: &str) {
        let print = || drop(writeln!(io::stderr(), "{text}"));
        match self.progress.borrow().as_ref().and_then(|progress| progress.bar.as_ref()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Listener for Terminal {
    fn begin(&self, name: &str, cost: f64) {
        if !self.shows_progress {
            return;
        }
        let name = printable(name);
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left")
                .expect("the template is sound");
            ProgressBar::new(BAR_STEPS as u64).with_style(style).with_message(name.clone())
        });
        bar.iter().for_each(|bar| bar.enable_steady_tick(Duration::from_millis(200)));
        let now = Instant::now();
        self.progress.replace(Some(ShownProgress { name, cost, done: 0.0, start: now, last_line: now, bar }));
    }

    fn advance(&self, cost: f64) {
        let line = self.progress.borrow_mut().as_mut().and_then(|progress| progress.advance(cost));
        line.iter().for_each(|line| self.print(line));
    }

    fn end(&self) {
        self.progress.take().and_then(|progress| progress.bar).iter().for_each(ProgressBar::finish_and_clear);
    }

    fn say(&self, line: &str) {
        if !self.quiet {
            self.print(&printable(line));
        }
    }

    fn warn(&self, line: &str) {
        self.print(&format!("warning: {}", printable(line)));
    }

    fn fail(&self, error: Error) {
        if !error.is_closed_pipe() {
            self.worst.set(self.worst.get().max(Some(error.kind())));
            self.print(&format!("{error}\n"));
        }
    }
}
