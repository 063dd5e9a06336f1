//! Workers on this machine: a thread and a supervisor each.

use std::{
    mem,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

use bdl_process::Supervisor;
use bdl_store::{Digest, Record, Store};

use crate::{Context, Error, Result, Run, backend::Backend, execute::execute, job::Order};

/// A run, an error, or a worker's panic.
type Answer = thread::Result<Result<(Digest, Run)>>;

pub(crate) struct Workers {
    shared: Arc<Shared>,
    jobs: usize,
    /// Dropping this tells idle workers to leave.
    orders: Option<Sender<Order>>,
    answers: (Sender<Answer>, Receiver<Answer>),
    threads: Vec<JoinHandle<()>>,
}

struct Shared {
    context: Context,
    orders: Mutex<Receiver<Order>>,
    unsaved: Mutex<Vec<Record<Run>>>,
    store: Mutex<Store>,
}

impl Workers {
    pub(crate) fn new(jobs: usize, context: Context) -> Result<Self> {
        let (orders, receiver) = mpsc::channel();
        let shared = Arc::new(Shared {
            orders: Mutex::new(receiver),
            unsaved: Mutex::default(),
            store: Mutex::new(context.open_store()?),
            context: Context { stop: context.stop.branch(), ..context },
        });
        let (jobs, answers) = (jobs.max(1), mpsc::channel());
        Ok(Self { shared, jobs, orders: Some(orders), answers, threads: Vec::new() })
    }
}

impl Backend for Workers {
    fn capacity(&self) -> usize {
        self.jobs
    }

    fn start(&mut self, order: Order) {
        if self.threads.len() < self.jobs {
            let (shared, answers) = (Arc::clone(&self.shared), self.answers.0.clone());
            self.threads.push(thread::spawn(move || shared.work(&answers)));
        }
        let orders = self.orders.as_ref().expect("it is there until the drop");
        orders.send(order).expect("we hold the receiver");
    }

    fn wait(&mut self) -> Result<Option<(Digest, Run)>> {
        let answer = self.answers.1.recv().expect("we hold a sender");
        answer.unwrap_or_else(|panic| panic::resume_unwind(panic)).map(Some)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.context.stop.request();
        self.orders = None;
        for thread in self.threads.drain(..) {
            // Panics were passed on as answers.
            let _ = thread.join();
        }
    }
}

impl Shared {
    /// Answers orders until there are no more, or until one fails.
    fn work(&self, answers: &Sender<Answer>) {
        let mut supervisor = None;
        loop {
            let Ok(order) = lock(&self.orders).recv() else { return };
            let answer =
                panic::catch_unwind(AssertUnwindSafe(|| self.carry_out(&order, &mut supervisor)));
            let failed = !matches!(answer, Ok(Ok(_)));
            if answers.send(answer).is_err() || failed {
                return;
            }
        }
    }

    fn carry_out(
        &self,
        order: &Order,
        supervisor: &mut Option<Supervisor>,
    ) -> Result<(Digest, Run)> {
        let Context { attempt, worker, stop, .. } = &self.context;
        if stop.is_requested() {
            return Err(Error::Interrupted);
        }
        let supervisor = match supervisor {
            Some(supervisor) => supervisor,
            None => supervisor.insert(Supervisor::start(worker)?),
        };
        let record = execute(order, attempt, supervisor, stop)?;
        let run = record.run.clone();
        self.save(record)?;
        Ok((order.id, run))
    }

    /// Whoever gets the store saves for all who are waiting, so many workers share one commit.
    fn save(&self, record: Record<Run>) -> Result<()> {
        lock(&self.unsaved).push(record);
        let mut store = lock(&self.store);
        let records = mem::take(&mut *lock(&self.unsaved));
        if records.is_empty() {
            return Ok(());
        }
        // After a failure the others try again, so none of them takes its run for saved.
        Ok(store.save(&records).inspect_err(|_| lock(&self.unsaved).extend(records))?)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
