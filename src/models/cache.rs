//! What one worker keeps from one point to the next.

use std::any::Any;

/// Holds at most one value of each type. It lasts for one table.
#[derive(Default)]
pub(crate) struct Cache {
    entries: Vec<Box<dyn Any + Send>>,
}

/// Work, and what it was done for.
struct Keyed<K, T> {
    key: K,
    work: T,
}

impl Cache {
    /// The working space of this type, which is made on first use.
    pub(crate) fn space<T: Any + Send + Default>(&mut self) -> &mut T {
        let index = self.index_of::<T>().unwrap_or_else(|| self.push(T::default()));
        self.entry(index)
    }

    /// The work for this key: that of the last call if its key was the same, and else what `work` gives.
    /// The key is usually a job's `shared_work()`.
    pub(crate) fn shared<K, T>(&mut self, key: K, work: impl FnOnce(&mut Self) -> T) -> &mut T
    where
        K: Any + Send + PartialEq,
        T: Any + Send,
    {
        // Stale work is dropped before the new is made, so that the two are never in memory together.
        self.entries.retain(|entry| entry.downcast_ref::<Keyed<K, T>>().is_none_or(|kept| kept.key == key));
        let index = self.index_of::<Keyed<K, T>>().unwrap_or_else(|| {
            let work = work(self);
            self.push(Keyed { key, work })
        });
        &mut self.entry::<Keyed<K, T>>(index).work
    }

    fn index_of<T: Any>(&self) -> Option<usize> {
        self.entries.iter().position(|entry| entry.is::<T>())
    }

    fn push(&mut self, entry: impl Any + Send) -> usize {
        self.entries.push(Box::new(entry));
        self.entries.len() - 1
    }

    fn entry<T: Any>(&mut self, index: usize) -> &mut T {
        self.entries[index].downcast_mut().expect("the entry was found by its type")
    }
}
