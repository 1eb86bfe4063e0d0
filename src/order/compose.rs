//! Orderers made of orderers.
//!
//! Rearrangements are stable, so running the members from last to first gives the first priority
//! and leaves its ties to the next.

use super::{Candidates, Feedback, FirstGuess, Iteration, MoveOrderer, Node};
use crate::game::Position;

/// Inside `impl MoveOrderer<P>`: `$each!(self, call)` passes each call but `order` on to every member.
macro_rules! forward_all_but_order {
    ($each:ident $(, $index:tt)*) => {
        #[inline]
        fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
            $each!(self, node_done(node, result) $(, $index)*);
        }
        fn iteration_done(&mut self, iteration: &Iteration<'_, P::Move>) {
            $each!(self, iteration_done(iteration) $(, $index)*);
        }
        fn search_start(&mut self, root: &P) {
            $each!(self, search_start(root) $(, $index)*);
        }
        fn guess(&mut self, root: &P, guess: &mut FirstGuess) {
            $each!(self, guess(root, guess) $(, $index)*);
        }
        fn trial_start(&mut self, trial: u64) {
            $each!(self, trial_start(trial) $(, $index)*);
        }
        fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
            $each!(self, for_each_weight(visit) $(, $index)*);
        }
        fn clear(&mut self) {
            $each!(self, clear() $(, $index)*);
        }
    };
}

/// Implements the trait by passing every call on.
macro_rules! forward {
    ([$($generics:tt)*] $whole:ty, $each:ident $(, $index:tt)*) => {
        impl<P: Position, $($generics)*> MoveOrderer<P> for $whole {
            #[inline]
            fn order(&mut self, moves: &mut Candidates<'_, P>) {
                $each!(self, order(moves) $(, $index)*);
            }
            forward_all_but_order!($each $(, $index)*);
        }
    };
}

macro_rules! pointee {
    ($this:ident, $method:ident $arguments:tt) => {
        (**$this).$method $arguments
    };
}

macro_rules! elements {
    ($this:ident, $method:ident $arguments:tt) => {
        for member in $this.iter_mut().rev() {
            member.$method $arguments;
        }
    };
}

macro_rules! fields {
    ($this:ident, $method:ident $arguments:tt $(, $index:tt)*) => {
        $($this.$index.$method $arguments;)*
    };
}

pub(super) use {fields, forward_all_but_order};

macro_rules! tuple {
    ($($member:ident)+; $($index:tt)+) => {
        forward!([$($member: MoveOrderer<P>),+] ($($member,)+), fields $(, $index)+);
    };
}

forward!([O: MoveOrderer<P> + ?Sized] &mut O, pointee);
forward!([O: MoveOrderer<P> + ?Sized] Box<O>, pointee);
forward!([O: MoveOrderer<P>] Option<O>, elements);
forward!([O: MoveOrderer<P>] Vec<O>, elements);
tuple!(A; 0);
tuple!(A B; 1 0);
tuple!(A B C; 2 1 0);
tuple!(A B C D; 3 2 1 0);
tuple!(A B C D E; 4 3 2 1 0);
tuple!(A B C D E F; 5 4 3 2 1 0);
tuple!(A B C D E F G; 6 5 4 3 2 1 0);
tuple!(A B C D E F G H; 7 6 5 4 3 2 1 0);
