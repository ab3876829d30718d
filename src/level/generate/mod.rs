//! Making levels to order.

use super::Size;

/// What a puzzle that can be generated adds to its row of the table.
pub struct Generator {
    /// For an order that names none.
    pub size: Size,
}
