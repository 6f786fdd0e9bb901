//! The Hessian's pattern, with room for the pairs in contact.

use std::sync::Arc;

use crate::numerics::linear::Pattern;

type Block = (usize, usize);

pub struct Coupling {
    base: Arc<Pattern>,
    pattern: Arc<Pattern>,
    /// What was needed or likely when the pattern was last made, in order.
    recent: Vec<Block>,
}

impl Coupling {
    pub fn new(base: Arc<Pattern>) -> Self {
        Self { pattern: base.clone(), base, recent: Vec::new() }
    }

    /// A pattern with the `needed` blocks. A new pattern costs a new analysis, so it also gets the
    /// `likely` ones, and keeps those of the last for one more turn.
    pub fn cover(
        &mut self,
        needed: impl Iterator<Item = Block> + Clone,
        likely: impl Iterator<Item = Block>,
    ) -> Arc<Pattern> {
        if !needed.clone().all(|block| self.pattern.slot(block.0, block.1).is_some()) {
            let mut blocks: Vec<_> =
                needed.chain(likely).filter(|&block| self.base.slot(block.0, block.1).is_none()).collect();
            blocks.sort_unstable();
            blocks.dedup();
            let earlier = std::mem::replace(&mut self.recent, blocks);
            self.pattern = Arc::new(self.base.with_more(self.recent.iter().chain(&earlier).copied()));
        }
        self.pattern.clone()
    }
}
