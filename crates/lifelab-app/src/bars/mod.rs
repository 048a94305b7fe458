//! The bars round the canvas, and the messages that float over it.

mod messages;
mod tools;
mod top;
mod transport;

pub use messages::Messages;
pub use tools::tools;
pub use top::top;
pub use transport::transport;
