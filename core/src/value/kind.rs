//! The kinds of shape that a stored value is built from.

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident = $id:literal, $width:literal, $label:literal;)*) => {
        /// What one shape holds. The numbers are part of the file format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Kind {
            $(#[doc = $label] $(#[$doc])* $name = $id,)*
        }

        impl Kind {
            /// The kind with this number.
            pub fn from_id(id: u8) -> Option<Self> {
                match id {
                    $($id => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Bytes per value in the shape's number column. For text and lists, that holds lengths.
            #[inline(always)]
            pub const fn width(self) -> usize {
                match self {
                    $(Self::$name => $width,)*
                }
            }

            /// How a person would name the kind.
            pub const fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)*
                }
            }
        }
    };
}

kinds! {
    /// position: no value has reached it.
    Unused = 0, 0, "unused";
    /// position: its values are kept with an earlier position of the same type.
    Alias = 1, 0, "recursive";
    Unit = 2, 0, "unit";
    None = 3, 0, "none";
    /// field, left out by `skip_serializing_if`.
    Absent = 4, 0, "absent";
    /// of a struct's fields.
    End = 5, 0, "end";
    Bool = 6, 1, "bool";
    U8 = 7, 1, "u8";
    U16 = 8, 2, "u16";
    U32 = 9, 4, "u32";
    U64 = 10, 8, "u64";
    I8 = 11, 1, "i8";
    I16 = 12, 2, "i16";
    I32 = 13, 4, "i32";
    I64 = 14, 8, "i64";
    F32 = 15, 4, "f32";
    F64 = 16, 8, "f64";
    Char = 17, 4, "char";
    Actor = 18, 8, "actor";
    U128 = 19, 4, "u128";
    I128 = 20, 4, "i128";
    Str = 21, 4, "string";
    Bytes = 22, 4, "bytes";
    Some = 23, 0, "some";
    Seq = 24, 4, "list";
    Map = 25, 4, "map";
    Tuple = 26, 0, "tuple";
    /// field: a name, its value, and the rest of the struct.
    Field = 27, 0, "struct";
    /// variant without a payload.
    Label = 28, 0, "enum";
    /// variant with a payload.
    Variant = 29, 0, "enum";
}

impl Kind {
    /// Whether values have bytes in the shape's text column.
    pub const fn has_text(self) -> bool {
        matches!(self, Self::Str | Self::Bytes | Self::U128 | Self::I128)
    }

    /// Whether the shape has a name.
    pub const fn has_name(self) -> bool {
        matches!(self, Self::Field | Self::Label | Self::Variant)
    }

    /// Widens the stored bits of a signed integer.
    #[inline(always)]
    pub(super) const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - 8 * self.width() as u32;
        ((bits << unused) as i64) >> unused
    }
}

/// The kinds of value that a field has held, as a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(pub u32);

impl Kinds {
    /// Stands for keys, items of a set or deep values, which are hashed with the field around them.
    pub const INNER: Kind = Kind::Unused;

    /// Whether it has a kind.
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    /// Adds a kind.
    #[inline(always)]
    pub fn add(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u32;
    }

    /// The kinds that it has.
    pub fn iter(self) -> impl Iterator<Item = Kind> {
        (0..32).filter_map(Kind::from_id).filter(move |&kind| self.has(kind))
    }
}
