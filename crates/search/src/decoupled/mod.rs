//! The states of decoupled search (Gnad and Hoffmann, AIJ 2018).
//!
//! In many tasks some parts, the *leaves*, depend on the rest, the *centre*, but nothing depends on
//! them: packages need trucks, and no truck needs a package. Such a task is a *fork*. A search then
//! only has to choose the centre's operators. For each leaf it keeps the cheapest *price* at which
//! each of the leaf's states could have been reached on the way, and never multiplies those out.

mod fork;
mod leaf;
mod prices;

pub(crate) use fork::Fork;
pub(crate) use leaf::{Price, UNREACHED};
pub(crate) use prices::{PriceTables, TableId};
