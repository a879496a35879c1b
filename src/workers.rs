//! Runs tasks on all cores, and hands their results back in order.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Fault, Result};

/// Finished tasks that may wait for their turn, for each thread. This is what keeps memory flat.
const WAITING_PER_THREAD: usize = 4;

/// With one job there is no pool, and everything runs on the calling thread.
pub struct Workers(Option<ThreadPool>);

impl Workers {
    pub fn new(jobs: Option<NonZeroUsize>) -> Result<Self> {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let pool = (jobs > 1).then(|| ThreadPoolBuilder::new().num_threads(jobs).build()).transpose();
        pool.map(Self).map_err(|cause| {
            Error::failed(Fault::new(format!("cannot start {jobs} threads: {cause}"), "pass a lower --jobs"))
        })
    }

    /// Each thread keeps one `State` for all its tasks. Stops at the first error, or when
    /// `consume` returns false.
    pub fn in_order<Task: Send, State: Default, Done: Send>(
        &self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(Task, &mut State) -> Result<Done> + Sync,
        mut consume: impl FnMut(Done) -> Result<bool>,
    ) -> Result<()> {
        let mut drain = |results: &mut dyn Iterator<Item = Result<Done>>| {
            for result in results {
                if !consume(result?)? {
                    break;
                }
            }
            Ok(())
        };
        let Some(pool) = &self.0 else {
            let mut state = State::default();
            return drain(&mut tasks.map(|task| work(task, &mut state)));
        };

        let tasks = Mutex::new(tasks);
        // Taking a task and queueing for its turn are one step, so the queue is in task order.
        let take = |queue: &SyncSender<Receiver<Result<Done>>>| {
            let mut tasks = tasks.lock().unwrap_or_else(PoisonError::into_inner);
            let (task, (done, turn)) = (tasks.next()?, mpsc::sync_channel(1));
            queue.send(turn).ok().map(|()| (task, done))
        };
        pool.in_place_scope(|scope| {
            let (queue, turns) = mpsc::sync_channel(WAITING_PER_THREAD * pool.current_num_threads());
            for queue in std::iter::repeat_n(queue, pool.current_num_threads()) {
                let (take, work) = (&take, &work);
                scope.spawn(move |_| {
                    let mut state = State::default();
                    while let Some((task, done)) = take(&queue) {
                        done.send(work(task, &mut state)).ok();
                    }
                });
            }
            // A turn is dropped unanswered only by a panic, which the scope then passes on.
            drain(&mut turns.into_iter().map_while(|turn| turn.recv().ok()))
        })
    }
}
