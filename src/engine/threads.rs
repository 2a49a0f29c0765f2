//! Threads that start only when there is enough work for them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub struct Threads {
    /// 0 for one a core.
    wanted: usize,
    /// The threads besides the caller's; `None` if the system would not start them.
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, helpers: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        if self.wanted == 0 { *CORES } else { self.wanted.min(4 * *CORES) }
    }

    /// Does every job, on one thread for each workspace. The caller is one of them, so it never just waits.
    pub fn share<S: Send, J>(
        &self,
        workspaces: &mut [S],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let Some((own, others)) = workspaces.split_first_mut() else { return };
        let start = || ThreadPoolBuilder::new().num_threads(self.count() - 1).build().ok();
        let Some(helpers) = (!others.is_empty()).then(|| self.helpers.get_or_init(start).as_ref()).flatten() else {
            return jobs.for_each(|job| work(own, job));
        };
        let jobs = Mutex::new(jobs);
        let drain = |workspace: &mut S| {
            while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                work(workspace, job);
            }
        };
        let unfinished = AtomicUsize::new(others.len());
        helpers.in_place_scope(|scope| {
            for workspace in others {
                scope.spawn(|_| {
                    drain(workspace);
                    unfinished.fetch_sub(1, Ordering::Release);
                });
            }
            drain(own);
            // The last job ends within microseconds, and to sleep and wake would take longer.
            for _ in (0..200).take_while(|_| unfinished.load(Ordering::Acquire) > 0) {
                std::thread::yield_now();
            }
        });
    }
}
