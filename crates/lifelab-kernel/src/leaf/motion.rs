//! Whether the cells of a window only move, as a stream of spaceships does.
//!
//! A window *moves* in a direction if four generations shift its cells that way. That is asked of all but its outermost four
//! cells, whose future it does not decide.

use super::{LeafPlane, ROWS, assemble};
use crate::{
    circuit::{Circuit, CircuitJob},
    vector::{Aligned, MAX_LANES, Vector},
    window::{inside, step},
};

/// The period of the glider, and of the light, middle and heavy spaceships.
const PERIOD: usize = 4;

/// How far cells move in a period along each of four axes, as columns right and rows down.
pub const AXES: [[i64; 2]; 4] = [[1, 1], [1, -1], [2, 0], [0, 2]];

/// A bit for moving forward along each of the [`AXES`], and then a bit for moving backward along each.
pub type Directions = u8;

/// Finds the directions in which four leaves move, and those in which the leaf in their middle does.
pub(super) struct FindDirections<'a>(pub &'a [LeafPlane], pub &'a mut [Directions; 2]);

impl CircuitJob for FindDirections<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let (mut window, band) = (assemble::<V>(self.0, 1), ROWS / V::LANES);
        // Each lane's band of rows, with the two rows above it and the two below.
        let mut before = Aligned([0; ROWS + 4 * MAX_LANES]);
        before.0[2 * V::LANES..][..ROWS].copy_from_slice(&window.0);
        for row in 0..2 {
            V::load(&window.0, band - 2 + row).previous_lanes().store(&mut before.0, row);
            V::load(&window.0, row).next_lanes().store(&mut before.0, band + 2 + row);
        }
        for _ in 0..PERIOD {
            step::<V, C, ROWS>(circuit, &mut window.0);
        }
        let (parts, mut found) =
            (&const { [inside::<ROWS>(PERIOD, V::LANES), inside(ROWS / 4, V::LANES)] }, [0; 2]);
        for direction in 0..8 {
            let (sign, [dx, dy]) = (if direction < 4 { 1 } else { -1 }, AXES[direction % 4]);
            let (dx, dy, mut differences) = (sign * dx, sign * dy, [V::zero(); 2]);
            for row in 0..band {
                let earlier = V::load(&before.0, row + (2 - dy) as usize);
                let moved = if dx < 0 { earlier.shr(-dx as u32) } else { earlier.shl(dx as u32) };
                let difference = moved ^ V::load(&window.0, row);
                for (differences, part) in differences.iter_mut().zip(parts) {
                    *differences = *differences | difference & V::load(&part.0, row);
                }
            }
            for (found, differences) in found.iter_mut().zip(differences) {
                *found |= u8::from(differences.test_halves(u32::MAX) == 0) << direction;
            }
        }
        *self.1 = found;
    }
}
