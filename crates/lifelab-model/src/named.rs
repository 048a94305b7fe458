//! Choices that users and reports call by name.

/// Declares an enum with the name of each variant beside it. It gets `ALL`, `name`, and a `Display` of that name.
#[macro_export]
macro_rules! named_enum {
    ($(#[$attribute:meta])* pub enum $type:ident { $($(#[$own:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$attribute])*
        pub enum $type { $($(#[$own])* $variant,)* }

        impl $type {
            /// Every variant, in order.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The name by which users and reports know it.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }
    };
}
