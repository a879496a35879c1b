//! Runs tasks on a pool of threads, and hands their results back in order.
//!
//! Each task is a job of the pool, so a heavy one can share out its own work with `par_iter`: the
//! threads that have no task then help it. The calling thread only takes the results.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Fault, Result};

/// Tasks that may be started before their turn, for each thread. This is what keeps memory flat.
const AHEAD_PER_THREAD: usize = 4;

/// How often the calling thread looks up while it waits for a result.
const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Workers(ThreadPool);

impl Workers {
    /// Starts so many threads, or one for each core.
    pub(crate) fn new(jobs: Option<NonZeroUsize>) -> Result<Self> {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        ThreadPoolBuilder::new().num_threads(jobs).build().map(Self).map_err(|cause| {
            Error::failed(Fault::new(format!("cannot start {jobs} threads: {cause}"), "pass a lower --jobs"))
        })
    }

    /// A `State` passes from a task that has ended to one that starts, and there is one for each
    /// thread. Stops at the first error, or when `consume` returns false.
    pub(crate) fn in_order<Task: Send, State: Default + Send, Done: Send>(
        &self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(Task, &mut State) -> Result<Done> + Sync,
        consume: impl FnMut(Done) -> Result<bool>,
    ) -> Result<()> {
        self.in_order_ticking(tasks, work, consume, &|| {})
    }

    /// As [`Self::in_order`], and calls `tick` on the calling thread at each result, and now and then in between.
    pub(crate) fn in_order_ticking<Task: Send, State: Default + Send, Done: Send>(
        &self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(Task, &mut State) -> Result<Done> + Sync,
        mut consume: impl FnMut(Done) -> Result<bool>,
        tick: &dyn Fn(),
    ) -> Result<()> {
        let threads = self.0.current_num_threads();
        let idle_states = std::iter::repeat_with(State::default).take(threads).collect();
        let backlog = Mutex::new(Backlog { tasks: Some(tasks), idle_states, turns: VecDeque::new() });
        let dispatcher = Dispatcher { backlog, work, most_ahead: AHEAD_PER_THREAD * threads };
        self.0.in_place_scope(|scope| {
            let results = std::iter::from_fn(|| wait_for(&dispatcher.next_turn(scope)?, tick));
            let last = results.map(|result| consume(result?)).find(|goes_on| !matches!(goes_on, Ok(true)));
            dispatcher.lock().tasks = None;
            last.transpose().map(drop)
        })
    }
}

/// Where a started task's result will come.
type Awaited<Done> = Receiver<Result<Done>>;

/// Gives `None` only if the task has panicked, which the pool's scope then passes on.
fn wait_for<Done>(turn: &Awaited<Done>, tick: &dyn Fn()) -> Option<Result<Done>> {
    loop {
        let received = turn.recv_timeout(TICK);
        tick();
        if !matches!(received, Err(RecvTimeoutError::Timeout)) {
            return received.ok();
        }
    }
}

struct Backlog<Tasks, State, Done> {
    /// `None` once no more are to be started.
    tasks: Option<Tasks>,
    /// A task needs one of these to start. So a thread that waits inside a heavy task cannot take up
    /// ever more tasks, each with its own memory.
    idle_states: Vec<State>,
    /// In the order of the tasks.
    turns: VecDeque<Awaited<Done>>,
}

struct Dispatcher<Tasks, State, Done, Work> {
    backlog: Mutex<Backlog<Tasks, State, Done>>,
    work: Work,
    most_ahead: usize,
}

impl<Tasks, State, Done, Work> Dispatcher<Tasks, State, Done, Work>
where
    Tasks: Iterator<Item: Send> + Send,
    State: Send,
    Done: Send,
    Work: Fn(Tasks::Item, &mut State) -> Result<Done> + Sync,
{
    fn lock(&self) -> MutexGuard<'_, Backlog<Tasks, State, Done>> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The turn of the earliest task whose result has not been taken, or `None` after the last.
    fn next_turn<'a>(&'a self, scope: &Scope<'a>) -> Option<Awaited<Done>> {
        let mut backlog = self.lock();
        self.start_tasks(&mut backlog, scope);
        backlog.turns.pop_front()
    }

    fn start_tasks<'a>(&'a self, backlog: &mut Backlog<Tasks, State, Done>, scope: &Scope<'a>) {
        while backlog.turns.len() < self.most_ahead && !backlog.idle_states.is_empty() {
            let Some(task) = backlog.tasks.as_mut().and_then(Iterator::next) else {
                backlog.tasks = None;
                return;
            };
            let mut state = backlog.idle_states.pop().expect("one is idle");
            let (answer, turn) = mpsc::sync_channel(1);
            backlog.turns.push_back(turn);
            scope.spawn(move |scope| {
                let result = (self.work)(task, &mut state);
                // The state goes back first, so that whoever has taken the last result can start a task.
                let mut backlog = self.lock();
                backlog.idle_states.push(state);
                self.start_tasks(&mut backlog, scope);
                drop(backlog);
                answer.send(result).ok();
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Barrier, mpsc};

    use super::*;

    fn workers(threads: usize) -> Workers {
        Workers::new(NonZeroUsize::new(threads)).unwrap()
    }

    #[test]
    fn results_come_in_order_and_few_tasks_run_ahead() {
        for threads in [1, 3] {
            let (started, mut taken) = (AtomicUsize::new(0), 0);
            let work = |task: usize, (): &mut ()| {
                started.fetch_add(1, Ordering::SeqCst);
                Ok(task)
            };
            let consume = |task| {
                assert_eq!(task, taken);
                taken += 1;
                assert!(started.load(Ordering::SeqCst) <= taken + AHEAD_PER_THREAD * threads);
                Ok(taken < 500)
            };
            workers(threads).in_order(0.., work, consume).unwrap();
            assert_eq!(taken, 500);
        }
    }

    #[test]
    fn one_task_can_use_every_thread_and_no_more() {
        let both = Barrier::new(2);
        let meet = |(), (): &mut ()| Ok(rayon::join(|| both.wait(), || both.wait()));
        workers(2).in_order(std::iter::once(()), meet, |_| Ok(true)).unwrap();

        let mut counts = Vec::new();
        let count = |(), (): &mut ()| Ok(rayon::current_num_threads());
        let keep = |count| {
            counts.push(count);
            Ok(true)
        };
        workers(1).in_order(std::iter::once(()), count, keep).unwrap();
        assert_eq!(counts, [1]);
    }

    #[test]
    fn the_caller_ticks_while_a_task_is_slow() {
        let (ticked, until_ticked) = mpsc::channel();
        let wait = |until_ticked: Receiver<()>, (): &mut ()| Ok(until_ticked.recv_timeout(600 * TICK).is_ok());
        let consume = |has_ticked: bool| {
            assert!(has_ticked);
            Ok(true)
        };
        let tick = || ticked.send(()).unwrap_or_default();
        workers(1).in_order_ticking(std::iter::once(until_ticked), wait, consume, &tick).unwrap();
    }

    #[test]
    #[should_panic(expected = "the third task")]
    fn a_panic_in_a_task_reaches_the_caller() {
        let work = |task: u32, (): &mut ()| {
            assert!(task != 2, "the third task");
            Ok(())
        };
        workers(2).in_order(0.., work, |()| Ok(true)).unwrap();
    }
}
