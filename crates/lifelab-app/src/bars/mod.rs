//! The bars round the canvas, and the banners that float over it.

mod banners;
mod tools;
mod top;
mod transport;

pub use banners::banners;
pub use tools::tools;
pub use top::top;
pub use transport::transport;
