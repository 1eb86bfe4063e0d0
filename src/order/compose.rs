//! Orderers made of orderers.
//!
//! Rearrangements are stable, so running the members from last to first gives the first priority
//! and leaves its ties to the next. A leading member that only promotes needs none of the later ones,
//! so those are left until its moves have failed.

use super::{Candidates, Deferral, Feedback, FirstGuess, Iteration, MoveOrderer, Node};
use crate::game::Position;

/// Orders by `first`, and what that leaves open by the `later` members.
#[inline(always)]
fn in_turn<'a, P: Position>(
    moves: &mut Candidates<'a, P>,
    first: &mut impl MoveOrderer<P>,
    later: impl FnOnce(&mut Candidates<'a, P>),
) {
    let (deferral, only_promotes) = (moves.deferral, first.only_promotes(moves.site.depth));
    let leads = only_promotes && deferral != Deferral::Refused;
    if leads {
        if let Deferral::Allowed { promoted, .. } = &mut moves.deferral {
            *promoted = 0;
        }
        first.order(moves);
        if moves.try_promoted_first() {
            return;
        }
    } else {
        moves.deferral = Deferral::Refused;
    }
    later(moves);
    if !leads {
        moves.deferral = deferral;
        if !only_promotes {
            moves.order.finish();
        }
        first.order(moves);
    }
}

fn order_by_all<P: Position>(members: &mut [impl MoveOrderer<P>], moves: &mut Candidates<'_, P>) {
    match members {
        [] => {}
        [last] => last.order(moves),
        [first, later @ ..] => in_turn(moves, first, |moves| order_by_all(later, moves)),
    }
}

/// Inside `impl MoveOrderer<P>`: `$each!(self, call)` passes each call that does not order on to every member.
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

macro_rules! pointer {
    ($($pointer:ty),+) => {$(
        impl<P: Position, O: MoveOrderer<P> + ?Sized> MoveOrderer<P> for $pointer {
            #[inline]
            fn order(&mut self, moves: &mut Candidates<'_, P>) {
                (**self).order(moves);
            }
            #[inline]
            fn only_promotes(&self, depth: u16) -> bool {
                (**self).only_promotes(depth)
            }
            forward_all_but_order!(pointee);
        }
    )+};
}

macro_rules! list {
    ($($list:ty),+) => {$(
        impl<P: Position, O: MoveOrderer<P>> MoveOrderer<P> for $list {
            #[inline]
            fn order(&mut self, moves: &mut Candidates<'_, P>) {
                order_by_all(self.as_mut_slice(), moves);
            }
            fn only_promotes(&self, depth: u16) -> bool {
                self.iter().all(|member| member.only_promotes(depth))
            }
            forward_all_but_order!(elements);
        }
    )+};
}

macro_rules! order_by_fields {
    ($this:ident, $moves:ident, $last:tt) => {
        $this.$last.order($moves)
    };
    ($this:ident, $moves:ident, $first:tt $($later:tt)+) => {
        in_turn($moves, &mut $this.$first, |$moves| order_by_fields!($this, $moves, $($later)+))
    };
}

macro_rules! tuple {
    ($($member:ident $index:tt)+; $($reversed:tt)+) => {
        impl<P: Position, $($member: MoveOrderer<P>),+> MoveOrderer<P> for ($($member,)+) {
            #[inline]
            fn order(&mut self, moves: &mut Candidates<'_, P>) {
                order_by_fields!(self, moves, $($index)+);
            }
            #[inline]
            fn only_promotes(&self, depth: u16) -> bool {
                $(self.$index.only_promotes(depth))&&+
            }
            forward_all_but_order!(fields $(, $reversed)+);
        }
    };
}

pointer!(&mut O, Box<O>);
list!(Option<O>, Vec<O>);
tuple!(A 0; 0);
tuple!(A 0 B 1; 1 0);
tuple!(A 0 B 1 C 2; 2 1 0);
tuple!(A 0 B 1 C 2 D 3; 3 2 1 0);
tuple!(A 0 B 1 C 2 D 3 E 4; 4 3 2 1 0);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5; 5 4 3 2 1 0);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6; 6 5 4 3 2 1 0);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7; 7 6 5 4 3 2 1 0);
