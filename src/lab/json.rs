//! JSON whose fields keep their order and whose floats read back exactly.
//!
//! serde_json does both only by features, which Cargo would turn on for a user's own JSON too.

use std::borrow::Cow;
use std::fmt;

use nojson::{DisplayJson, JsonFormatter};

/// A JSON value, which displays as compact JSON text.
#[derive(Clone)]
pub enum Json {
    Null,
    /// JSON that is already text, as every number and truth value is.
    Raw(String),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(Cow<'static, str>, Json)>),
}

/// Builds a [`Json`] from `{ "name": value, … }`, `[value, …]` or one value, and borrows each value.
macro_rules! json {
    ({ $($name:literal: $value:expr),* $(,)? }) => {
        $crate::lab::json::Json::object(&[$(($name, &$value)),*])
    };
    ([$($value:expr),* $(,)?]) => {
        $crate::lab::json::Json::array(&[$(&$value),*])
    };
    ($value:expr) => {
        $crate::lab::json::ToJson::to_json(&$value)
    };
}

pub(crate) use json;

impl Json {
    pub fn object(fields: &[(&'static str, &dyn ToJson)]) -> Self {
        Self::Object(fields.iter().map(|&(name, value)| (name.into(), value.to_json())).collect())
    }

    pub fn array(items: &[&dyn ToJson]) -> Self {
        items.iter().map(|item| item.to_json()).collect()
    }

    /// This JSON as text, which takes a fraction of the memory that a tree of values does.
    pub fn into_raw(self) -> Self {
        Self::Raw(self.to_string())
    }
}

impl FromIterator<Json> for Json {
    fn from_iter<I: IntoIterator<Item = Json>>(items: I) -> Self {
        Self::Array(Vec::from_iter(items))
    }
}

impl DisplayJson for Json {
    fn fmt(&self, f: &mut JsonFormatter<'_, '_>) -> fmt::Result {
        match self {
            Self::Null => f.value(()),
            Self::Raw(text) => f.inner_mut().write_str(text),
            Self::String(text) => f.string(text),
            Self::Array(items) => f.value(items),
            Self::Object(fields) => f.object(|f| f.members(fields.iter().map(|it| (&it.0, &it.1)))),
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        nojson::Json(self).fmt(f)
    }
}

/// A value that [`json!`] takes.
pub trait ToJson {
    fn to_json(&self) -> Json;
}

macro_rules! to_json {
    ($($type:ty),+ => |$value:ident| $json:expr) => {$(
        impl ToJson for $type {
            fn to_json(&self) -> Json {
                let $value = self;
                $json
            }
        }
    )+};
}

to_json!(Json => |json| json.clone());
to_json!(bool, u8, u16, u32, u64, usize, i32, i64 => |value| Json::Raw(value.to_string()));
to_json!(str, String => |text| Json::String(text.into()));
#[cfg(feature = "cli")]
to_json!(f64 => |number| match number.is_finite() {
    true => Json::Raw(zmij::Buffer::new().format_finite(*number).into()),
    false => Json::Null,
});

impl<T: ToJson + ?Sized> ToJson for &T {
    fn to_json(&self) -> Json {
        T::to_json(self)
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_json)
    }
}

impl<T: ToJson> ToJson for [T] {
    fn to_json(&self) -> Json {
        self.iter().map(T::to_json).collect()
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self) -> Json {
        self[..].to_json()
    }
}
