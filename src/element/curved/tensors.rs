//! Values at a cubic triangle's six material points.

use crate::numerics::lanes::Triple;

/// A tensor at each material point.
pub type Tensors<V> = [Triple<V>; 6];
/// The derivative of one such by another, point by point.
pub type Tangents<V> = [[Triple<V>; 3]; 6];
