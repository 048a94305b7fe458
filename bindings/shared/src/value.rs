//! The values that cross between a language and the library.

use std::{borrow::Cow, fmt::Display};

use lifelab_core::{
    Error, Isa,
    arrays::{Wide, narrowed, widen},
    plot::Figure,
};

/// Values by name, in order.
pub type Fields = Vec<(Cow<'static, str>, Value)>;

/// A value of either language.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// `NULL`, or `[]`.
    #[default]
    Null,
    /// A number, a vector, a matrix or a stack of matrices.
    Array(Array),
    /// A sparse matrix, which only MATLAB has.
    Sparse(Box<Sparse>),
    /// One string.
    Text(String),
    /// A vector of strings, of which some may be missing.
    Texts(Vec<Option<String>>),
    /// A list without names, or a cell array.
    List(Vec<Value>),
    /// A list with names, or a struct.
    Record(Fields),
    /// Columns of one length: a data frame, or a struct of columns.
    Table(Fields),
}

/// The type of an array's elements in its own language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are MATLAB's names")]
pub enum Class {
    Logical,
    Double,
    Single,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
}

impl Class {
    /// This class if it can hold so many states, and otherwise one that can.
    pub(crate) fn holding(self, states: u16) -> Self {
        match (self, states) {
            (Self::Logical, 3..) | (Self::Int8, 129..) => Self::Double,
            _ => self,
        }
    }
}

/// Numbers, column by column.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The numbers of rows, of columns and of grids. A vector has only its length.
    pub shape: Vec<usize>,
    /// The type that the elements had, or are to get.
    pub class: Class,
    /// The elements.
    pub data: Data,
}

/// The elements of an array.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Whole numbers from 0 to 255, as states are.
    Bytes(Vec<u8>),
    /// Any numbers. NaN is a missing one.
    Numbers(Vec<f64>),
}

impl Data {
    /// The same numbers, as bytes if all of them are.
    pub fn of<T: Wide>(elements: &[T], as_number: impl Fn(T) -> f64) -> Self {
        let numbers = || Self::Numbers(elements.iter().map(|&element| as_number(element)).collect());
        narrowed(Isa::best(), elements).map_or_else(numbers, Self::Bytes)
    }

    /// Fills `elements`, which is as long as this is.
    pub fn copy_to<T: Wide>(&self, elements: &mut [T], from_number: impl Fn(f64) -> T) {
        match self {
            Self::Bytes(bytes) => widen(Isa::best(), bytes, elements),
            Self::Numbers(numbers) => {
                elements
                    .iter_mut()
                    .zip(numbers)
                    .for_each(|(element, &number)| *element = from_number(number));
            }
        }
    }

    /// Each element as a number.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let (bytes, numbers): (&[u8], &[f64]) = match self {
            Self::Bytes(bytes) => (bytes, &[]),
            Self::Numbers(numbers) => (&[], numbers),
        };
        bytes.iter().map(|&byte| byte.into()).chain(numbers.iter().copied())
    }
}

/// The elements of a matrix that are not 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse {
    /// The numbers of rows and of columns.
    pub shape: [usize; 2],
    /// The row of each, from 1.
    pub rows: Array,
    /// The column of each, from 1.
    pub columns: Array,
    /// The elements.
    pub values: Array,
}

impl Array {
    /// A vector.
    pub fn vector(class: Class, numbers: impl IntoIterator<Item = f64>) -> Self {
        let numbers = Vec::from_iter(numbers);
        Self { shape: vec![numbers.len()], class, data: Data::Numbers(numbers) }
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }
}

impl Value {
    /// The field of this name, unless it is missing or null.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(own, value)| own == name && *value != Self::Null).map(|(_, value)| value)
    }

    pub(crate) fn record(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// This record, in which `fields` are added or take the place of those of their names.
    pub(crate) fn with(self, fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let mut all = if let Self::Record(own) = self { own } else { Vec::new() };
        for (name, value) in fields {
            match all.iter_mut().find(|(own, _)| own == name) {
                Some((_, old)) => *old = value,
                None => all.push((name.into(), value)),
            }
        }
        Self::Record(all)
    }

    pub(crate) fn table(columns: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Table(columns.into_iter().map(|(name, column)| (name.into(), column)).collect())
    }

    /// The bytes of a chart's PNG file.
    pub(crate) fn chart(figure: &Figure) -> Self {
        let png = figure.png();
        Self::Array(Array { shape: vec![png.len()], class: Class::Uint8, data: Data::Bytes(png) })
    }

    pub(crate) fn numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::Array(Array::vector(Class::Double, numbers))
    }

    pub(crate) fn texts(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Texts(texts.into_iter().map(|text| Some(text.into())).collect())
    }

    /// A whole number, or its digits if a double would round it.
    pub(crate) fn whole(number: impl Display) -> Self {
        let digits = number.to_string();
        let exact = digits.parse::<i64>().ok().filter(|number| number.unsigned_abs() <= 1 << 53);
        exact.map_or(Self::Text(digits), |number| (number as f64).into())
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        let Self::Array(array) = self else { return None };
        array.data.numbers().next().filter(|_| array.count() == 1)
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::List(items) if items.len() == 1 => items[0].as_text(),
            _ => None,
        }
    }

    /// The items of a vector or a list, or else the value itself.
    pub(crate) fn items(&self) -> Vec<Self> {
        match self {
            Self::Array(array) => array.data.numbers().map(Self::from).collect(),
            Self::Texts(texts) => texts.iter().cloned().map(Self::from).collect(),
            Self::List(items) => items.clone(),
            other => vec![other.clone()],
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::numbers([number])
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Array(Array { shape: vec![1], class: Class::Logical, data: Data::Bytes(vec![truth.into()]) })
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// The error for a value that makes no sense.
pub(crate) fn usage(cause: impl Display) -> Error {
    Error::usage(cause, None)
}
