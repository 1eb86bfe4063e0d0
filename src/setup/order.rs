//! What `--order` and `--policy` take: names, each perhaps with a parameter, joined by `+`.

use std::fmt;
use std::str::FromStr;

use super::orderers::{GAMES_AUTO, Need, needs};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    /// What follows the colon.
    pub parameter: Option<String>,
}

impl Member {
    fn of(text: &str) -> Self {
        let (name, parameter) = text
            .split_once(':')
            .map_or((text, None), |(name, rest)| (name, Some(rest.trim().into())));
        Self { name: name.trim().to_lowercase(), parameter }
    }

    /// The member's name, except for `auto:game`, which is an orderer of its own.
    pub fn registered_name(&self) -> &str {
        match (&*self.name, &self.parameter) {
            ("auto", Some(parameter)) if parameter.eq_ignore_ascii_case("game") => GAMES_AUTO,
            (name, _) => name,
        }
    }
}

/// Orderers or policies in order of priority, such as `table+killer`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order(pub Vec<Member>);

impl Order {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(Member::of).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|member| member.name.as_str())
    }

    fn has(&self, name: &str) -> bool {
        self.names().any(|member| member == name)
    }

    /// Whether `--seed` has a say in it.
    pub fn takes_seed(&self) -> bool {
        self.0.iter().any(|member| member.name == "random" && member.parameter.is_none())
    }

    /// The complaint about a member that cannot be made.
    pub fn fault(&self, member: &Member, reason: &str) -> String {
        format!("--order {self}: {}: {reason}", member.registered_name())
    }

    /// The first orderer that has this need.
    pub fn needing(&self, need: Need) -> Option<&str> {
        self.names().find(|name| needs(name, need))
    }
}

impl FromStr for Order {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut order = Self::default();
        for member in text.split('+').map(Member::of) {
            if order.has(&member.name) {
                return Err(format!("{} is named twice", member.name));
            }
            order.0.push(member);
        }
        Ok(order)
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |Member { name, parameter }: &Member| match parameter {
            Some(parameter) => format!("{name}:{parameter}"),
            None => name.clone(),
        };
        f.write_str(&self.0.iter().map(text).collect::<Vec<_>>().join("+"))
    }
}
