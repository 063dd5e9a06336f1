//! Which runs to buy, and which sequences are good.
