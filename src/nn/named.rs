//! Enumerations whose members scripts choose by name, such as `'tansig'`.

use crate::diag::{Result, closest};

pub trait Named: Copy + 'static {
    /// What a message calls a member, such as "transfer function".
    const KIND: &'static str;
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    /// The member of that name, in any letter case.
    fn parse(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|member| member.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = || Self::ALL.iter().map(|member| member.name());
            let hint = match closest(name, names()) {
                Some(likely) => format!("did you mean '{likely}'?"),
                None => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
            };
            crate::error!("unknown {} '{name}'", Self::KIND).with_hint(hint)
        })
    }
}

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident $description:literal { $($member:ident = $name:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($member),* }

        impl $crate::nn::Named for $kind {
            const KIND: &'static str = $description;
            const ALL: &'static [Self] = &[$(Self::$member),*];

            fn name(self) -> &'static str {
                match self { $(Self::$member => $name),* }
            }
        }
    };
}
pub(super) use named;
