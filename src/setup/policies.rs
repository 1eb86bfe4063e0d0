//! Selective policies by name: the built-in ones, and those that a program registers.

use std::sync::Arc;

use super::description::unknown;
use super::numbers::whole;
use super::order::{Member, Order};
use crate::Position;
use crate::select::{
    BestMoves, ForcedMoves, Futility, General, LearnedFutility, Margins, Policy, ProbCut,
    Reductions, ReverseFutility,
};

pub const PROBCUT: &str = "probcut";
const BUILT_IN: [&str; 9] = [
    "none",
    "general",
    "reductions",
    "best",
    "futility",
    "reverse-futility",
    "learned-futility",
    "forced",
    PROBCUT,
];

/// The policies that a program has registered.
#[derive(Clone)]
pub struct Policies<P: Position>(Vec<(String, Arc<dyn Policy<P>>)>);

/// A built-in policy, read before any game is known.
enum BuiltIn {
    None,
    General,
    Reductions(Reductions),
    Best(BestMoves),
    Futility(Futility),
    ReverseFutility(ReverseFutility),
    LearnedFutility,
    Forced,
    /// With so many standard deviations, if not the usual.
    ProbCut(Option<f64>),
}

impl<P: Position + 'static> Policies<P> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// The new policy takes the place of any that had its name.
    pub fn add(&mut self, name: String, policy: Arc<dyn Policy<P>>) {
        self.0.retain(|(known, _)| *known != name);
        self.0.push((name, policy));
    }

    fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The policies that `list` names, the first having priority. ProbCut goes by `margins` and `phase`.
    pub fn build(
        &self,
        list: &Order,
        margins: Option<&Margins>,
        phase: fn(&P) -> usize,
    ) -> Result<Vec<Arc<dyn Policy<P>>>, String> {
        let mut policies: Vec<Arc<dyn Policy<P>>> = Vec::new();
        for member in &list.0 {
            let own =
                self.0.iter().find(|(name, _)| *name == member.name && member.parameter.is_none());
            policies.push(match own {
                Some((_, policy)) => policy.clone(),
                None => match read(member, &self.names())
                    .map_err(|why| format!("--policy {list}: {why}"))?
                {
                    BuiltIn::None => continue,
                    BuiltIn::General => Arc::new(General::new()),
                    BuiltIn::Reductions(policy) => Arc::new(policy),
                    BuiltIn::Best(policy) => Arc::new(policy),
                    BuiltIn::Futility(policy) => Arc::new(policy),
                    BuiltIn::ReverseFutility(policy) => Arc::new(policy),
                    BuiltIn::LearnedFutility => Arc::new(LearnedFutility::new()),
                    BuiltIn::Forced => Arc::new(ForcedMoves::new()),
                    BuiltIn::ProbCut(deviations) => {
                        let margins = margins.expect("a configuration with probcut has margins");
                        let usual = ProbCut::new(margins.clone(), phase);
                        Arc::new(deviations.into_iter().fold(usual, ProbCut::deviations))
                    }
                },
            });
        }
        Ok(policies)
    }
}

fn read(Member { name, parameter }: &Member, own: &[String]) -> Result<BuiltIn, String> {
    let numbers: Vec<&str> =
        parameter.iter().flat_map(|text| text.split(':')).map(str::trim).collect();
    let amount = |text: &str| {
        let amount = text.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
        amount.ok_or_else(|| {
            format!("{name} takes a number that is not negative, and {text:?} is none")
        })
    };
    Ok(match (name.as_str(), &numbers[..]) {
        (_, [_, ..]) if own.contains(name) => return Err(format!("{name} takes no parameter")),
        ("none", []) => BuiltIn::None,
        ("general", []) => BuiltIn::General,
        ("learned-futility", []) => BuiltIn::LearnedFutility,
        ("forced", []) => BuiltIn::Forced,
        (PROBCUT, []) => BuiltIn::ProbCut(None),
        (PROBCUT, [deviations]) => BuiltIn::ProbCut(Some(amount(deviations)?)),
        (PROBCUT, _) => return Err("write probcut or probcut:STANDARD_DEVIATIONS".into()),
        ("reductions", []) => BuiltIn::Reductions(Reductions::new()),
        ("reductions", [rate]) => BuiltIn::Reductions(Reductions::new().rate(amount(rate)? as f32)),
        ("reductions", [rate, after]) => {
            BuiltIn::Reductions(Reductions::new().rate(amount(rate)? as f32).after(whole(after)?))
        }
        ("best", [count]) => BuiltIn::Best(BestMoves::new(whole(count)?)),
        ("best", [count, more]) => {
            BuiltIn::Best(BestMoves::new(whole(count)?).per_ply(whole(more)?))
        }
        ("futility", [margin]) => BuiltIn::Futility(Futility::new(amount(margin)?)),
        ("futility", [margin, plies]) => {
            BuiltIn::Futility(Futility::new(amount(margin)?).within(whole(plies)?))
        }
        ("reverse-futility", [margin]) => {
            BuiltIn::ReverseFutility(ReverseFutility::new(amount(margin)?))
        }
        ("reverse-futility", [margin, plies]) => {
            BuiltIn::ReverseFutility(ReverseFutility::new(amount(margin)?).within(whole(plies)?))
        }
        ("reductions", _) => {
            return Err("write reductions, reductions:RATE or reductions:RATE:MOVES_SPARED".into());
        }
        ("best", _) => return Err("write best:MOVES, or best:MOVES:MORE_FOR_EACH_PLY".into()),
        ("futility" | "reverse-futility", _) => {
            return Err(format!(
                "write {name}:MARGIN or {name}:MARGIN:PLIES, with the margin in the game's scores"
            ));
        }
        ("none" | "general" | "learned-futility" | "forced", _) => {
            return Err(format!("{name} takes no parameter"));
        }
        _ => {
            let names: Vec<String> =
                BUILT_IN.map(String::from).into_iter().chain(own.iter().cloned()).collect();
            return Err(unknown("policy", "policies", name, &names));
        }
    })
}
