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

type Shared<P> = Arc<dyn Policy<P>>;

/// The policies that a program has registered. A later one takes the place of any that has its name.
#[derive(Clone)]
pub struct Policies<P: Position>(pub Vec<(String, Shared<P>)>);

impl<P: Position + 'static> Policies<P> {
    /// The policies that `list` names, the first having priority. ProbCut uses `margins` and `phase`.
    pub fn build(
        &self,
        list: &Order,
        margins: Option<&Margins>,
        phase: fn(&P) -> usize,
    ) -> Result<Vec<Shared<P>>, String> {
        let mut policies = Vec::new();
        for member in &list.0 {
            let policy = self.one(member, margins, phase);
            policies.extend(policy.map_err(|why| format!("--policy {list}: {why}"))?);
        }
        Ok(policies)
    }

    fn one(
        &self,
        Member { name, parameter }: &Member,
        margins: Option<&Margins>,
        phase: fn(&P) -> usize,
    ) -> Result<Option<Shared<P>>, String> {
        let numbers = numbers(parameter);
        let amount = |text: &str| amount(name, text);
        let own = self.0.iter().rfind(|(known, _)| known == name);
        let probcut = || ProbCut::new(margins.expect("probcut has margins").clone(), phase);
        Ok(Some(match (name.as_str(), &numbers[..], own) {
            (_, [], Some((_, own))) => own.clone(),
            (_, _, Some(_)) => return Err(format!("{name} takes no parameter")),
            ("none", [], _) => return Ok(None),
            ("general", [], _) => Arc::new(General::new()),
            ("learned-futility", [], _) => Arc::new(LearnedFutility::new()),
            ("forced", [], _) => Arc::new(ForcedMoves::new()),
            (PROBCUT, [], _) => Arc::new(probcut()),
            (PROBCUT, [deviations], _) => Arc::new(probcut().deviations(amount(deviations)?)),
            ("reductions", [], _) => Arc::new(Reductions::new()),
            ("reductions", [rate], _) => Arc::new(Reductions::new().rate(amount(rate)? as f32)),
            ("reductions", [rate, after], _) => {
                Arc::new(Reductions::new().rate(amount(rate)? as f32).after(whole(after)?))
            }
            ("best", [count], _) => Arc::new(BestMoves::new(whole(count)?)),
            ("best", [count, more], _) => {
                Arc::new(BestMoves::new(whole(count)?).per_ply(whole(more)?))
            }
            ("futility", [margin], _) => Arc::new(Futility::new(amount(margin)?)),
            ("futility", [margin, plies], _) => {
                Arc::new(Futility::new(amount(margin)?).within(whole(plies)?))
            }
            ("reverse-futility", [margin], _) => Arc::new(ReverseFutility::new(amount(margin)?)),
            ("reverse-futility", [margin, plies], _) => {
                Arc::new(ReverseFutility::new(amount(margin)?).within(whole(plies)?))
            }
            _ => return Err(usage(name, &mut self.0.iter().map(|(name, _)| &name[..]))),
        }))
    }
}

fn numbers(parameter: &Option<String>) -> Vec<&str> {
    parameter.iter().flat_map(|it| it.split(':')).map(str::trim).collect()
}

fn amount(policy: &str, text: &str) -> Result<f64, String> {
    let amount = text.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
    amount.ok_or(format!("{policy} takes a number that is not negative, and {text:?} is none"))
}

/// The complaint about a policy that is unknown, or has the wrong number of parameters.
fn usage(name: &str, own: &mut dyn Iterator<Item = &str>) -> String {
    match name {
        PROBCUT => "write probcut or probcut:STANDARD_DEVIATIONS".into(),
        "reductions" => "write reductions, reductions:RATE or reductions:RATE:MOVES_SPARED".into(),
        "best" => "write best:MOVES, or best:MOVES:MORE_FOR_EACH_PLY".into(),
        "futility" | "reverse-futility" => format!(
            "write {name}:MARGIN or {name}:MARGIN:PLIES, with the margin in the game's scores"
        ),
        _ if BUILT_IN.contains(&name) => format!("{name} takes no parameter"),
        _ => {
            let names = BUILT_IN.map(String::from).into_iter().chain(own.map(String::from));
            unknown("policy", "policies", name, &Vec::from_iter(names))
        }
    }
}
